import type { Entry } from "@mediabus/core/chain/entry";
import type { Reading } from "@mediabus/core/reading";

/** Enough to tell by. */
const sampleChars = 1000;

/** Many vendors do not say which language they heard. Then it is the one that they were told, or that of their text. */
export async function withLanguage(reading: Reading, entry: Entry): Promise<Reading> {
  if (reading.language || entry.type !== "provider") return reading;
  if (entry.language) return { ...reading, language: entry.language };
  const { eld } = await import("eld/extrasmall");
  const found = eld.detect(reading.text.slice(0, sampleChars));
  return found.isReliable() ? { ...reading, language: found.language, isLanguageGuess: true } : reading;
}
