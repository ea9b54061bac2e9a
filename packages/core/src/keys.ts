import { type Catalog, vendorOf } from "./catalog.ts";
import type { ProviderModel } from "./config.ts";

/** Vendor keys by variable name, such as `OPENAI_API_KEY`. */
export type Keys = Readonly<Record<string, string | undefined>>;

export function keysSetIn(keys: Keys): Set<string> {
  return new Set(Object.keys(keys).filter((name) => keys[name]?.trim()));
}

/** The variables that may hold a provider's key, best first. `profile` pins a key; `preferredProfile` only leads. */
export function keyVariablesOf(
  provider: string,
  catalog: Catalog,
  { profile, preferredProfile }: Pick<ProviderModel, "profile" | "preferredProfile"> = {},
): string[] {
  const others = Object.entries(catalog.otherKeyNames ?? {}).flatMap(([id, names]) => (id === provider ? names : []));
  const plain = vendorOf(provider, catalog)?.keyNames ?? [`${variablePart(provider)}_API_KEY`, ...others];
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
