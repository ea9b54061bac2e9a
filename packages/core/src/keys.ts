/** Vendor keys by variable name, such as `OPENAI_API_KEY`. */
export type Keys = Readonly<Record<string, string | undefined>>;
