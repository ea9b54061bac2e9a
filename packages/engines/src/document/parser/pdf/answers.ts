// A form's answers mean nothing apart from their questions, so they join the page's words, as if it were printed.
import { centreOf, overlapOf, turned } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import type { Answer } from "./fields.ts";
import type { Marking } from "./marking.ts";
import type { PdfWord } from "./words.ts";

/** In points. */
const reach = { along: 2000, across: 30 };
const blank = "____";

/** A word for each answer, but for one with no words near it, and for an empty one on a line that has no others. */
export function wordsFor(answers: Answer[], marking: Marking): (PdfWord | undefined)[] {
  const angle = marking.words[0]?.angle ?? 0;
  const lineOf = ({ box }: Answer): number => Math.round(turned(box, angle).top);
  const filledLines = new Set(answers.filter(({ text }) => text).map(lineOf));
  let last: PdfWord | undefined;
  return answers.map((answer) => {
    if (!answer.text && !filledLines.has(lineOf(answer))) return undefined;
    const word = wordFor(answer.text || blank, turned(answer.box, angle), angle, marking, last);
    last = word ?? last;
    return word;
  });
}

function wordFor(text: string, own: Box, angle: number, marking: Marking, last?: PdfWord): PdfWord | undefined {
  const wordsIn = (place: Box): PdfWord[] =>
    marking.under(turned(place, -angle)).flatMap(({ word }) => (word.angle === angle ? word : []));
  const nearest = (words: PdfWord[]): PdfWord | undefined =>
    words.sort((a, b) => overlapOf(b, own) - overlapOf(a, own))[0];
  const row = { ...own, left: own.left - reach.along, right: own.right + reach.along };
  const beside = wordsIn(row);
  // In a grid, only the first row is near the printed head.
  const rowBefore = last && Math.abs(own.top - last.baseline) < reach.across ? last : undefined;
  const before =
    beside.length > 0
      ? nearest(beside.filter((word) => centreOf(word) < own.left))
      : (rowBefore ?? wordsIn({ ...row, top: own.top - reach.across }).at(-1));
  const neighbour = before ?? nearest(beside) ?? wordsIn({ ...row, bottom: own.bottom + reach.across })[0];
  if (!neighbour) return undefined;
  const { size, order } = neighbour;
  return {
    ...neighbour,
    text: text.replace(/\s+/g, " "),
    left: own.left,
    right: Math.min(own.right, own.left + 0.5 * size * text.length),
    baseline: beside.length > 0 ? neighbour.baseline : own.top + size,
    order: order + (before ? 1e-3 : -1e-3),
    isSpaced: true,
    isBold: false,
    isRed: false,
  };
}
