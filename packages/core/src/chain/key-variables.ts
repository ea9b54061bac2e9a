import type { ProviderModel } from "../config/config.ts";
import { vendorOf } from "./catalog.ts";

/** The variables that may hold a provider's key, best first. `profile` pins a key; `preferredProfile` only leads. */
export function keyVariablesOf(
  provider: string,
  { profile, preferredProfile }: Pick<ProviderModel, "profile" | "preferredProfile"> = {},
): string[] {
  const plain = vendorOf(provider)?.keyNames ?? [`${variablePart(provider)}_API_KEY`];
  const ofProfile = (name: string): string[] => {
    // OpenClaw's profile ids read `openai:work`.
    const suffix = variablePart(name.slice(name.indexOf(":") + 1));
    return plain.map((variable) => (suffix === "DEFAULT" ? variable : `${variable}_${suffix}`));
  };
  if (profile) return ofProfile(profile);
  return [...new Set([...(preferredProfile ? ofProfile(preferredProfile) : []), ...plain])];
}

function variablePart(name: string): string {
  return name.toUpperCase().replace(/[^A-Z0-9]+/g, "_");
}
