import { expect, test } from "vitest";
import { languageCodeOf, vendorLanguage, whisperLanguage } from "./language.ts";

test.for([
  ["de-DE", "de", "de", "de"],
  ["deu", "de", "de", "de"],
  ["nb-NO", "nb", "no", "no"],
  ["fil", "fil", "tl", "tl"],
  ["Tagalog", "tl", "tl", "tl"],
  ["bengali", "bn", "bn", "bn"],
  ["Cantonese", "yue", "yue", "zh"],
  ["jw", "jv", "jv", "jw"],
  ["iw", "he", "he", "he"],
  ["multi", undefined, undefined, ""],
  ["constructor", undefined, undefined, ""],
])("%s is %s in a result, %s to a vendor and %j to Whisper", ([language, ...codes]) => {
  expect([languageCodeOf(language), vendorLanguage(language), whisperLanguage(language)]).toEqual(codes);
});
