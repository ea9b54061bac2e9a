import type { Capability } from "../capability.ts";
import type { Model } from "../config/config.ts";
import { providerIdOf, splitModelReference, vendorOf } from "./catalog.ts";
import { commandName } from "./commands.ts";

/** Whether `preferredModel` names this entry: as `provider/model`, a bare model, `provider:<id>` or `cli:<command>`. */
export function isPreferred(entry: Model, preferredModel: string, capability: Capability): boolean {
  if (entry.type === "cli") return commandName(preferredModel.replace(/^cli:/, "")) === commandName(entry.command);
  if (preferredModel.startsWith("provider:")) return providerIdOf(preferredModel.slice(9)) === entry.provider;
  const model = entry.model ?? vendorOf(entry.provider)?.models[capability];
  const reference = splitModelReference(preferredModel);
  return preferredModel === model || (reference.provider === entry.provider && reference.model === model);
}
