import { type Catalog, musicVendorsIn } from "../catalog.ts";
import type { Config, Model } from "../config.ts";
import { keyVariablesOf } from "../keys.ts";
import { type Kind, kinds } from "../kind.ts";
import { commandName } from "./commands.ts";
import { namedModels, replyModels } from "./detect.ts";

export const keyUses = [...kinds, "music"] as const;
export type KeyUse = (typeof keyUses)[number];

/** Every key variable that this use could read, so that a function is granted those and no others. */
export function keyNamesFor(config: Config, use: KeyUse, catalog: Catalog): string[] {
  if (use === "music") return musicVendorsIn(catalog).flatMap(({ keyNames }) => keyNames);
  const { enabled, models } = config.media[use];
  if (!enabled) return [];
  const names =
    models.length > 0
      ? models.flatMap((model) => variablesOf(model, catalog))
      : detectableVariables(config, use, catalog);
  const halves = use === "video" && config.media.video.fallback ? (["image", "audio"] as const) : [];
  return [...new Set([...names, ...halves.flatMap((half) => keyNamesFor(config, half, catalog))])];
}

function detectableVariables(config: Config, kind: Kind, catalog: Catalog): string[] {
  const named = [...namedModels(config, kind, catalog), ...replyModels(config.media.activeModel, kind, catalog)];
  const providers = [
    ...catalog.vendors.filter(({ models }) => kind in models).map(({ id }) => id),
    // A message's reply model may belong to any provider that the config knows of.
    ...Object.keys(config.providers).filter((id) => replyModels(`${id}/any`, kind, catalog).length > 0),
    ...named.map(({ provider }) => provider),
  ];
  return providers.flatMap((provider) => keyVariablesOf(provider, catalog));
}

function variablesOf(model: Model, catalog: Catalog): readonly string[] {
  if (model.type === "provider") return keyVariablesOf(model.provider, catalog, model);
  if (model.type === "engine") return [];
  return catalog.vendors.find(({ commands }) => commands?.includes(commandName(model.command)))?.keyNames ?? [];
}
