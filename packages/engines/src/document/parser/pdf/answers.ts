// A form's answers mean nothing apart from their questions, so they join the page's words, as if it were printed.
import { centreOf, heightOf, holds, meets, overlapOf, turned, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";
import { type Answer, tickBox } from "./fields.ts";
import type { Marking } from "./marking.ts";
import type { Paint } from "./paint.ts";
import type { PdfWord } from "./words.ts";

/** In points. */
const reach = { along: 2000, above: 30, label: 24 };
const tickPoints = { least: 2, most: 30 };
/** With more, they are the marks of a chart. */
const maxTicks = 1000;

/** Nothing where no printed word is beside it or above it. */
export function wordFor({ box, text }: Answer, marking: Marking): PdfWord | undefined {
  const angle = marking.words[0]?.angle ?? 0;
  const own = turned(box, angle);
  const wordsIn = (place: Box): PdfWord[] =>
    marking.under(turned(place, -angle)).flatMap(({ word }) => (word.angle === angle ? word : []));
  const beside = wordsIn({ ...own, left: own.left - reach.along, right: own.right + reach.along });
  const nearest = (words: PdfWord[]): PdfWord | undefined =>
    words.sort((a, b) => overlapOf(b, own) - overlapOf(a, own))[0];
  const before = nearest(beside.filter((word) => centreOf(word) < own.left));
  const neighbour = before ?? nearest(beside) ?? wordsIn({ ...own, top: own.top - reach.above }).at(-1);
  if (!neighbour) return undefined;
  const { size, order } = neighbour;
  const isOnItsLine = beside.length > 0;
  return {
    ...neighbour,
    text: text.replace(/\s+/g, " "),
    left: own.left,
    right: Math.min(own.right, own.left + 0.5 * size * text.length),
    baseline: isOnItsLine ? neighbour.baseline : own.top + size,
    order: order + (isOnItsLine && !before ? -0.5 : 0.5),
    isSpaced: true,
    isBold: false,
    isRed: false,
  };
}

/** The page's labelled squares, if any has a tick or a cross drawn in it. `strokes` are those of a viewer's pen. */
export function tickBoxesOf({ squares, drawings }: Paint, strokes: Box[], marking: Marking): Answer[] {
  const isTick = (box: Box): boolean =>
    Math.min(widthOf(box), heightOf(box)) > tickPoints.least && Math.max(widthOf(box), heightOf(box)) < tickPoints.most;
  const ticks = squares.length > 0 ? [...drawings, ...strokes].filter(isTick) : [];
  if (ticks.length === 0 || Math.max(ticks.length, squares.length) > maxTicks) return [];
  const answers = squares.flatMap((box, index) => {
    // A square is often drawn twice: filled, and then framed.
    if (index > 0 && meets(box, squares[index - 1] as Box)) return [];
    const labels = marking.under({ ...box, left: box.left - reach.label, right: box.right + reach.label });
    if (labels.length === 0 || marking.under(box).length > 0) return [];
    return { box, text: tickBox(ticks.some((tick) => holds(box, centreOf(tick), (tick.top + tick.bottom) / 2))) };
  });
  return answers.some(({ text }) => text === tickBox(true)) ? answers : [];
}
