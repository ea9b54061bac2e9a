import { type Catalog, isOwnServer, vendorOf } from "../catalog.ts";
import type { Entry } from "./entry.ts";

/** An entry of the audio chain, set to give English, or else passed over. */
export function translating(entry: Entry, catalog: Catalog): Entry {
  if (entry.type === "engine") return { ...entry, translates: true };
  const model =
    entry.type === "provider" && translatorOf(entry.model, entry.baseUrl, vendorOf(entry.provider, catalog));
  if (!model) return { ...entry, unusable: { reason: "unsupported", message: "It cannot translate." } };
  // A price is that of the entry's own model.
  const price = model === entry.model ? entry.price : undefined;
  return { ...entry, translates: true, model, label: `${entry.provider}/${model}`, price };
}

/** Whisper's `turbo` was not trained to translate, and answers in the language spoken. */
function translatorOf(
  model: string,
  baseUrl: string | undefined,
  vendor: ReturnType<typeof vendorOf>,
): string | undefined {
  if (/whisper/i.test(model) && !/turbo/i.test(model)) return model;
  return isOwnServer(baseUrl, vendor) ? undefined : vendor?.translator;
}
