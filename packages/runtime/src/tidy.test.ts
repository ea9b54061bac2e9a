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
    losses: [{ code: "damaged", message: "Some is missing." }],
    notices: ["A model is missing."],
  };
  expect(tidy(reading)).toEqual(reading);
});

test("a blank text is an answer only beside the text in a picture", () => {
  const ocr = (text) => ({ engine: "picture", text, lines: [] });
  expect(tidy({ text: " ", ocr: ocr("EXIT") })).toEqual({ text: "", ocr: ocr("EXIT") });
  expect(() => tidy({ text: " ", ocr: ocr("") })).toThrow("blank");
});

test("leaves a text as it is where pages point into it", () => {
  const pages = [1, 2].map((page) => ({ page, offset: (page - 1) * 18, source: "text" }));
  const reading = { text: "\n [BLANK_AUDIO] \uFFFD\nTwo\n", pageCount: 2, pages };
  expect(tidy(reading)).toEqual(reading);
});

test("deletes no character, whatever it stands for", () => {
  const reading = { text: "Pay 5\uFFFD0 where the log says [BLANK_AUDIO] twice" };
  expect(tidy(reading)).toEqual(reading);
});

test("lets no lone surrogate through", () => {
  const timed = { start: 0, end: 1, text: "Hi\ud83d" };
  const segments = [{ ...timed, speaker: "\udc00", language: "\ud800", words: [timed] }];
  for (const pages of [undefined, []]) {
    expect(JSON.stringify(tidy({ text: timed.text, language: "\ud800", segments, pages }))).not.toContain("\\ud");
  }
});

test.for([
  [2, 1e308, 2, 5],
  [1e308, 4, 1, 4],
  [-3, 4, 1, 4],
  [-3, -2, 1, 5],
  [4, 2, 4, 5],
  [Number.NaN, Number.POSITIVE_INFINITY, 1, 5],
])("the times %d to %d become %d to %d, for a segment and for a word", ([start, end, ...mended]) => {
  const list = (start, end) => [
    { start: 0, end: 1, text: "a" },
    { start, end, text: "b" },
    { start: 5, end: 6, text: "c" },
  ];
  const notices = [expect.stringContaining("impossible")];
  const whole = { start: 0, end: 6, text: "a b c" };
  const text = whole.text;
  expect(tidy({ text, segments: list(start, end) })).toEqual({ text, segments: list(...mended), notices });
  expect(tidy({ text, segments: [{ ...whole, words: list(start, end) }] })).toEqual({
    text,
    segments: [{ ...whole, words: list(...mended) }],
    notices,
  });
});

test("keeps only the usage that could be true, and that a table can hold", () => {
  const usage = { inputTokens: 1e308, outputTokens: -1, audioSeconds: 1e-300 };
  expect(tidy({ text: "a", usage })).toEqual({ text: "a", usage: { audioSeconds: 0 } });
});
