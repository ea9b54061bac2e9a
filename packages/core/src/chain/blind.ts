import type { Capability } from "../capability.ts";
import type { Config, ProviderModel } from "../config/config.ts";

/** Whether the config says that this model cannot see the picture. Some servers would drop it and make one up. */
export function isBlind({ provider, model }: ProviderModel, config: Config, capability: Capability): boolean {
  return capability === "image" && !!model && !!config.providers[provider]?.blindModels?.includes(model);
}
