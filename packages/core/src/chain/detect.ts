import type { Capability } from "../capability.ts";
import type { Config, Model, ProviderModel } from "../config/config.ts";
import { isBlind } from "./blind.ts";
import { splitModelReference, vendorOf, vendors } from "./catalog.ts";
import type { ChainEnvironment } from "./entry.ts";
import { keyVariablesOf } from "./key-variables.ts";

/** The entries of a capability that has none configured: named models, the reply model, local programs, then keys. */
export function detectModels(
  config: Config,
  capability: Capability,
  environment: ChainEnvironment,
  activeModel: string | undefined,
): Model[] {
  const keyOf = (provider: string): string | undefined =>
    keyVariablesOf(provider).find((variable) => environment.keyNames.has(variable));
  const isKeyless = (provider: string): boolean => !vendorOf(provider) && !!config.providers[provider]?.baseUrl;
  return [
    ...namedModels(config, capability),
    ...replyModels(activeModel, capability)
      .filter(({ provider }) => keyOf(provider) || isKeyless(provider))
      .filter((model) => !isBlind(model, config, capability)),
    ...environment.clis
      .filter((cli) => cli.capabilities.includes(capability))
      .map(({ command, args }): Model => ({ type: "cli", command, args, origin: "found on this machine" })),
    ...vendors
      .filter(({ id, models }) => capability in models && keyOf(id))
      .map(({ id }): Model => ({ type: "provider", provider: id, origin: `${keyOf(id)} is set` })),
  ];
}

/** Models that the config names outside any list. They stay in the chain without a key, to say that it is missing. */
export function namedModels(config: Config, capability: Capability): ProviderModel[] {
  const { preferredModel } = config.media[capability];
  const preferred = preferredModel && /^[^:/]+\//.test(preferredModel) ? [preferredModel] : [];
  const imageModels = capability === "image" ? config.media.imageModels : [];
  return [
    ...preferred.map((reference) => modelAt(reference, `tools.media.${capability}.preferredModel`)),
    ...imageModels.map((reference) => modelAt(reference, "agents.defaults.imageModel")),
  ];
}

/** The reply model, if its provider can serve the capability. */
export function replyModels(activeModel: string | undefined, capability: Capability): ProviderModel[] {
  if (!activeModel) return [];
  const entry = modelAt(activeModel, "the active reply model");
  const vendor = vendorOf(entry.provider);
  if (!vendor) return capability === "image" && entry.model ? [entry] : [];
  if (!(capability in vendor.models)) return [];
  // A chat model does not transcribe, so there the provider's default stands in.
  return [capability === "audio" || vendor.hasBlindChatModels ? { ...entry, model: undefined } : entry];
}

function modelAt(reference: string, origin: string): ProviderModel {
  return { type: "provider", ...splitModelReference(reference), origin };
}
