import { type Catalog, modelThatReads, musicVendorsIn, vendorOf } from "../catalog.ts";
import type { Config, Model } from "../config.ts";
import { secretNamesIn } from "../header-secrets.ts";
import { keyVariablesOf } from "../keys.ts";
import { type Kind, kinds } from "../kind.ts";
import { musicHeadersOf } from "../music/candidates.ts";
import { commandName } from "./commands.ts";
import { chosenModels, namedModels, replyModels } from "./detect.ts";
import { headersOf } from "./to-entry.ts";

export const keyUses = [...kinds, "music"] as const;
export type KeyUse = (typeof keyUses)[number];

/** Every key variable that this use could read, so that a function is granted those and no others. */
export function keyNamesFor(config: Config, use: KeyUse, catalog: Catalog): string[] {
  if (use === "music") {
    const vendors = musicVendorsIn(catalog);
    const secrets = secretNamesIn(...vendors.map((vendor) => musicHeadersOf(vendor, config)));
    return [...new Set([...vendors.flatMap(({ keyNames }) => keyNames), ...secrets])];
  }
  const { enabled, models } = config.media[use];
  if (!enabled) return [];
  const names =
    models.length > 0
      ? models.flatMap((model) => variablesOf(model, config, use, catalog))
      : detectableVariables(config, use, catalog);
  return [...new Set([...names, ...halvesOf(config, use).flatMap((half) => keyNamesFor(config, half, catalog))])];
}

/** Each `provider/model` that the config chooses for a kind's worker, so that a role is granted those and no others. */
export function chosenModelsFor(config: Config, kind: Kind, catalog: Catalog): string[] {
  const labels = [kind, ...halvesOf(config, kind)].flatMap((read) =>
    chosenModels(config, read, catalog).flatMap(({ provider, model }) => {
      const vendor = vendorOf(provider, catalog);
      return vendor?.models[read] ? `${provider}/${modelThatReads(model, read, vendor)}` : [];
    }),
  );
  return [...new Set(labels)];
}

/** The chains that a video's worker also runs, on its frames and its sound. */
function halvesOf({ media: { video } }: Config, kind: Kind): Kind[] {
  return kind === "video" && video.enabled && video.fallback ? ["image", "audio"] : [];
}

function detectableVariables(config: Config, kind: Kind, catalog: Catalog): string[] {
  const named = [...namedModels(config, kind, catalog), ...replyModels(config.media.activeModel, kind, catalog)];
  const providers = [
    ...catalog.vendors
      .filter(({ models, visionModels, isOptIn }) => !isOptIn && (kind in models || (kind === "image" && visionModels)))
      .map(({ id }) => id),
    // A message's reply model may belong to any provider that the config knows of.
    ...Object.keys(config.providers).filter((id) => replyModels(`${id}/any`, kind, catalog).length > 0),
    ...named.map(({ provider }) => provider),
  ];
  const headers = providers.map((provider) => headersOf({ provider }, config, kind));
  return [...providers.flatMap((provider) => keyVariablesOf(provider, catalog)), ...secretNamesIn(...headers)];
}

function variablesOf(model: Model, config: Config, kind: Kind, catalog: Catalog): readonly string[] {
  if (model.type === "provider") {
    return [...keyVariablesOf(model.provider, catalog, model), ...secretNamesIn(headersOf(model, config, kind))];
  }
  if (model.type === "engine") return [];
  return catalog.vendors.find(({ commands }) => commands?.includes(commandName(model.command)))?.keyNames ?? [];
}
