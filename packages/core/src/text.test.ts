import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cutText, redactUrl } from "./text.ts";

test.each([
  [" whole \n", undefined, "whole"],
  [" exact ", 5, "exact"],
  ["one two", 4, "one"],
  ["a😀b", 2, "a"],
  ["cafe\u0301s", 4, "caf"],
  ["hi 👨‍👩‍👧!", 8, "hi"],
  ["🇩🇪🇫🇷", 6, "🇩🇪"],
])("cuts %j at %s to %j", (text, maxChars, cut) => expect(cutText(text, maxChars)).toBe(cut));

test("any cut is a well-formed start of the text, within the limit", async () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), fc.nat(12), (text, maxChars) => {
    const cut = cutText(text, maxChars);
    return cut.length <= maxChars && cut.isWellFormed() && text.trim().startsWith(cut);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.for([
  ["https://user:secret@example.com:8443/a.ogg?signature=secret#secret", "https://example.com:8443/a.ogg"],
  ["https://api.telegram.org/file/bot123:secret-A_b/voice/1.oga", "https://api.telegram.org/file/voice/1.oga"],
  ["http://bots.example.com/file/bot123%3Asecret/voice/1.oga", "http://bots.example.com/file/voice/1.oga"],
  ["https://example.com/bottles/bot1/a.jpg", "https://example.com/bottles/bot1/a.jpg"],
  ["data:audio/ogg;base64,secret", "data:"],
  ["user:secret@example.com/a.ogg", "user:"],
  ["https://user:secret@/a.ogg", "(invalid URL)"],
])("shows %s as %s", ([url, shown]) => {
  expect(redactUrl(url)).toBe(shown);
});
