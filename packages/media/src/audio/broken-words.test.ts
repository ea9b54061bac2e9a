import { expect, test } from "vitest";
import { withoutBrokenWords } from "./broken-words.ts";

/** A word each second, from 0. */
function said(...sentences: string[]) {
  let second = 0;
  const segments = sentences.map((text) => {
    const words = text.split(" ").map((text) => ({ start: second, end: ++second, text }));
    return { start: words[0].start, end: second, text, words };
  });
  return { text: sentences.join(" "), segments };
}

const levels = new Float32Array(500).fill(-20, 0, 250).fill(-90, 250);
const breakingAt = (...breaks: number[]) => ({ breaks, levels });

test.for([
  [["Pay now.", "Send it fifty."], 5, ["Pay now.", "Send it"]],
  [["Pay it all now.", "Fifty."], 5, ["Pay it all now."]],
  [["Pay fifty.", "Send it back."], 2, ["Pay", "Send it back."]],
])("of %j, the word that breaks off at %i s is left out", ([sentences, time, kept]) => {
  const { text, segments, losses } = withoutBrokenWords(said(...sentences), breakingAt(time));
  expect([text, segments.map(({ text }) => text)]).toEqual([kept.join(" "), kept]);
  expect(segments.flatMap(({ words }) => words)).toHaveLength(4);
  expect(losses).toMatchObject([{ code: "unreadSound", start: time - 1, end: time }]);
});

test("so are the short words that a model makes of one", () => {
  const words = ["So", "is", "it."].map((text, index) => ({ start: 1 + index * 0.3, end: 1.3 + index * 0.3, text }));
  const reading = { text: "So is it.", segments: [{ start: 1, end: 1.9, text: "So is it.", words }] };
  expect(withoutBrokenWords(reading, breakingAt(2))).toMatchObject({ text: "So", losses: [{ start: 1.3, end: 2 }] });
});

test("a break in a pause, or well after the last word, costs none", () => {
  const [five, two] = [said("Pay it all now please."), said("Pay now.")];
  expect(withoutBrokenWords(five, breakingAt(5.3))).toBe(five);
  expect(withoutBrokenWords(two, breakingAt(4))).toBe(two);
});

test("a text whose words have no times stays, and is doubted", () => {
  const losses = [expect.objectContaining({ code: "doubtful", start: 2, end: 2 })];
  expect(withoutBrokenWords({ text: "Pay fifty." }, breakingAt(2))).toEqual({ text: "Pay fifty.", losses });
});
