import { type Catalog, splitModelReference, vendorOf } from "../catalog.ts";
import type { Config, Model, ProviderModel } from "../config.ts";
import { keyVariablesOf } from "../keys.ts";
import type { Kind } from "../kind.ts";
import type { ChainEnvironment } from "./entry.ts";
import { isBlind } from "./to-entry.ts";

/** The entries of a kind that has none configured: named models, the reply model, local programs, then keys. */
export function detectModels(
  config: Config,
  kind: Kind,
  environment: ChainEnvironment,
  activeModel: string | undefined,
): Model[] {
  const { catalog } = environment;
  const keyOf = (provider: string): string | undefined =>
    keyVariablesOf(provider, catalog).find((variable) => environment.keyNames.has(variable));
  const isKeyless = (provider: string): boolean =>
    !vendorOf(provider, catalog) && !!config.providers[provider]?.baseUrl;
  return [
    ...namedModels(config, kind, catalog),
    ...replyModels(activeModel, kind, catalog)
      .filter(({ provider }) => keyOf(provider) || isKeyless(provider))
      .filter((model) => !isBlind(model, config, kind)),
    ...environment.clis
      .filter((cli) => cli.kinds.includes(kind))
      .map(({ command, args }): Model => ({ type: "cli", command, args, origin: "found on this machine" })),
    ...catalog.vendors
      .filter(({ id, models, isOptIn }) => kind in models && !isOptIn && keyOf(id))
      .map(({ id }): Model => ({ type: "provider", provider: id, origin: `${keyOf(id)} is set` })),
  ];
}

/** Models that the config names outside any list. They stay in the chain without a key, to say that it is missing. */
export function namedModels(config: Config, kind: Kind, catalog: Catalog): ProviderModel[] {
  const { preferredModel } = config.media[kind];
  const preferred = preferredModel && /^[^:/]+\//.test(preferredModel) ? [preferredModel] : [];
  const imageModels = kind === "image" ? config.media.imageModels : [];
  return [
    ...preferred.map((reference) => modelAt(reference, `tools.media.${kind}.preferredModel`, catalog)),
    ...imageModels.map((reference) => modelAt(reference, "agents.defaults.imageModel", catalog)),
  ];
}

/** The vendors' models that the config itself chooses for a kind, in its lists or outside them. */
export function chosenModels(config: Config, kind: Kind, catalog: Catalog): ProviderModel[] {
  const { enabled, models } = config.media[kind];
  if (!enabled) return [];
  return models.length > 0 ? models.filter((model) => model.type === "provider") : namedModels(config, kind, catalog);
}

/** The reply model, if its provider can serve the kind. */
export function replyModels(activeModel: string | undefined, kind: Kind, catalog: Catalog): ProviderModel[] {
  if (!activeModel) return [];
  const entry = modelAt(activeModel, "the active reply model", catalog);
  const vendor = vendorOf(entry.provider, catalog);
  // Any provider may serve a chat model that sees.
  if (!vendor || vendor.isOptIn) return kind === "image" && entry.model ? [entry] : [];
  if (kind === "image" && vendor.visionModels?.test(entry.model ?? "")) return [entry];
  if (!(kind in vendor.models)) return [];
  // A chat model does not transcribe, so there the provider's default stands in.
  return [kind === "audio" ? { ...entry, model: undefined } : entry];
}

function modelAt(reference: string, origin: string, catalog: Catalog): ProviderModel {
  return { type: "provider", ...splitModelReference(reference, catalog), origin };
}
