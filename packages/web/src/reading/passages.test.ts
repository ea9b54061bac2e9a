import { expect, test } from "vitest";
import { passagesOf, positionAt, timeAt } from "./passages.ts";

const said = (start: number, text: string, more = {}) => ({ start, end: start + 1, text, ...more });

test("a passage ends at a new speaker, a new language, a pause, a gap or its length", () => {
  const segments = [
    said(0, "a", { speaker: "1" }),
    said(1, "b", { speaker: "1" }),
    said(2, "c", { speaker: "2" }),
    said(3, "d", { speaker: "2", language: "de" }),
    said(9, "e".repeat(300), { speaker: "2", language: "de" }),
    said(10, "f", { speaker: "2", language: "de" }),
    said(12, "g", { speaker: "2", language: "de" }),
  ];
  const passages = passagesOf({ segments, gaps: [{ start: 11, end: 12, reason: "timeout" }] });
  const letters = passages.map(({ segments, gap }) => gap?.reason ?? segments.map(({ text }) => text[0]).join(""));
  expect(letters).toEqual(["ab", "c", "d", "e", "f", "timeout", "g"]);
  expect(passages.filter(({ isNewTurn }) => isNewTurn).map(({ start }) => start)).toEqual([0, 2, 12]);
});

test("words are found in their sentence though they repeat, lack its punctuation or are not in it", () => {
  const words = [said(1, "No"), said(2, "no"), said(3, "um"), said(4, "no")];
  const segment = { start: 1, end: 5, text: "No, no, no!", words };
  const passages = passagesOf({ segments: [segment] });
  expect([0, 1, 2.5, 3.5, 9].map((seconds) => positionAt(passages, seconds)?.word?.from)).toEqual([
    undefined,
    0,
    4,
    4,
    8,
  ]);
  expect([0, 3, 4, 10].map((offset) => timeAt(segment, offset))).toEqual([1, 1, 2, 4]);
});
