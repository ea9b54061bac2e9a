import type { Entry } from "../chain/entry.ts";
import type { Verdict } from "./verdict.ts";

/** Why an entry is passed over without a look at the file. */
export function entryRefusal(entry: Entry, originalBytes: number): Verdict | undefined {
  if (originalBytes <= entry.maxBytes) return entry.unusable;
  return { reason: "maxBytes", message: `The file has ${originalBytes} bytes, and maxBytes is ${entry.maxBytes}.` };
}
