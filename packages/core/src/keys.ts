/** Vendor keys by variable name, such as `OPENAI_API_KEY`. */
export type Keys = Readonly<Record<string, string | undefined>>;

export function keysSetIn(keys: Keys): Set<string> {
  return new Set(Object.keys(keys).filter((name) => keys[name]?.trim()));
}
