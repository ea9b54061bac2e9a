import { expect, test } from "vitest";
import { segmentOf, sentencesOf } from "./sentences.ts";
import { textOf, wordsOf } from "./words.ts";

/** A piece every 0.5 s. "~" is 0.5 s of silence. */
const pieces = (texts: string[], confidence = 1) =>
  texts
    .map((text, index) => ({ text, start: index / 2, end: (index + 1) / 2, confidence }))
    .filter(({ text }) => text.trim() !== "~");
const sentences = (text: string) => sentencesOf(pieces(text.split(/(?= )/))).map((words) => textOf(words).trim());

test.each([
  [
    [" Good", " mor", "ning", ",", " ¿", "qué", " ?"],
    ["Good", "morning,", "¿qué ?"],
  ],
  [[' "', "Yes", '."'], ['"Yes."']],
  [
    ["今", "天", "天气", "，", "Tom", "\uFFFD", "来"],
    ["今天", "天气，", "Tom\uFFFD", "来"],
  ],
])("the pieces %j make the words %j", (given, words) => {
  expect(wordsOf(pieces(given)).map(({ text }) => text.trim())).toEqual(words);
});

test("a word is as likely as all its pieces together, and a segment as its mean word", () => {
  const words = wordsOf(pieces([" Good", " mor", "ning", "."], 0.5));
  expect(segmentOf(words, "en")).toEqual({
    start: 0,
    end: 1.5,
    text: "Good morning.",
    language: "en",
    confidence: 0.375,
    words: [
      { start: 0, end: 0.5, text: "Good" },
      { start: 0.5, end: 1.5, text: "morning." },
    ],
  });
});

test.each([
  ["Hello there. Is Mr. Smith in? Yes.", ["Hello there.", "Is Mr. Smith in?", "Yes."]],
  ["Am 3. Mai, etc. und mehr.", ["Am 3. Mai, etc. und mehr."]],
  ["Ask Tom. ~ He knows.", ["Ask Tom.", "He knows."]],
  ["well ~ ~ ~ ~ maybe", ["well", "maybe"]],
])("%j is cut into %j", (text, expected) => {
  expect(sentences(text)).toEqual(expected);
});

test("a sentence that runs on is cut at a comma near its middle, and loses no word", () => {
  const [first, second] = [`${"la ".repeat(17)}la,`, "la ".repeat(22).trim()];
  expect(sentences(`${first} ${second}`)).toEqual([first, second]);
});
