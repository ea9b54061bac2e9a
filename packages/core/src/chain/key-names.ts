import type { Capability } from "../capability.ts";
import type { Config, Model } from "../config/config.ts";
import { musicProviders } from "../music/catalog.ts";
import { vendors } from "./catalog.ts";
import { commandName } from "./commands.ts";
import { namedModels, replyModels } from "./detect.ts";
import { keyVariablesOf } from "./key-variables.ts";

/** Every key variable that this use could read, so that a function is granted those and no others. */
export function keyNamesFor(config: Config, use: Capability | "music"): string[] {
  if (use === "music") return musicProviders.flatMap(({ id }) => keyVariablesOf(id));
  if (!config.media[use].enabled) return [];
  const { models } = config.media[use];
  const names = models.length > 0 ? models.flatMap(variablesOf) : detectableVariables(config, use);
  const readsHalves = use === "video" && config.media.video.fallback;
  return [
    ...new Set(readsHalves ? [...names, ...keyNamesFor(config, "image"), ...keyNamesFor(config, "audio")] : names),
  ];
}

function detectableVariables(config: Config, capability: Capability): string[] {
  const named = [...namedModels(config, capability), ...replyModels(config.media.activeModel, capability)];
  const providers = [
    ...vendors.filter(({ models }) => capability in models).map(({ id }) => id),
    // A message's reply model may belong to any provider that the config knows of.
    ...Object.keys(config.providers).filter((id) => replyModels(`${id}/any`, capability).length > 0),
    ...named.map(({ provider }) => provider),
  ];
  return providers.flatMap((provider) => keyVariablesOf(provider));
}

function variablesOf(model: Model): string[] {
  if (model.type === "provider") return keyVariablesOf(model.provider, model);
  return commandName(model.command) === "gemini" ? keyVariablesOf("google") : [];
}
