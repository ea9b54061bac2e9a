import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cutText } from "./cut-text.ts";

test.each([
  [" whole \n", undefined, "whole"],
  [" exact ", 5, "exact"],
  ["one two", 4, "one"],
  ["a😀b", 2, "a"],
  ["cafe\u0301s", 4, "caf"],
  ["hi 👨‍👩‍👧!", 8, "hi"],
  ["🇩🇪🇫🇷", 6, "🇩🇪"],
])("cuts %j at %s to %j", (text, maxChars, cut) => expect(cutText(text, maxChars)).toBe(cut));

test("any cut is a well-formed start of the text, within the limit", () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), fc.nat(12), (text, maxChars) => {
    const cut = cutText(text, maxChars);
    return cut.length <= maxChars && cut.isWellFormed() && text.trim().startsWith(cut);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
