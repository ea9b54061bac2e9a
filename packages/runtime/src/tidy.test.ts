import { expect, test } from "vitest";
import { tidy } from "./tidy.ts";

test("keeps all that an entry says about its text", () => {
  const words = [{ start: 0, end: 1, text: "La." }];
  const reading = {
    text: "La.",
    language: "si",
    isLanguageGuess: true,
    segments: [{ ...words[0], language: "si", confidence: 0.2, speaker: "1", words }],
    model: "parakeet",
    warnings: ["Some is missing."],
    notices: ["A model is missing."],
  };
  expect(tidy(reading)).toEqual(reading);
});
