import { boxOf, centreOf, countOf, heightOf, holds, meets, middleOf, widthOf } from "../geometry.ts";
import type { Box, Word } from "../page.ts";
import type { Ruling } from "./rules.ts";
import type { Strip } from "./strips.ts";
import { fullnessOf, isYear, type Table } from "./table.ts";

/** Whether what is drawn among a would-be table's words shows them to be labels. */
export function isChart(table: Table, ruling: Ruling): boolean {
  // A stamp or a signature may lie on a table too.
  if (table.cells.length >= 15 && table.columns.length > 2 && fullnessOf(table) > 0.75) return false;
  const drawings = ruling.drawings.filter((box) => meets(box, table));
  const hasArrows = drawings.length > 1 && fullnessOf(table) < 0.75 && table.cells.length < 12 + table.columns.length;
  return hasArrows || drawings.some((box) => isCurveThrough(table, box, ruling.em)) || hasBars(table, ruling);
}

function isLong(box: Box, em: number): boolean {
  return Math.max(widthOf(box), heightOf(box)) > 2.5 * em;
}

/** A frame with round corners is no such curve: it goes around the words. */
function isCurveThrough(table: Table, box: Box, em: number): boolean {
  if (!isLong(box, em) || Math.min(widthOf(box), heightOf(box)) <= 1.8 * em) return false;
  const holdsLabel = table.cells.some(({ words: [word], column }) => column === 0 && word && meets(box, boxOf(word)));
  return !(holdsLabel && widthOf(box) > widthOf(table) - em);
}

/** Fills of many lengths, with no words on them. */
function hasBars(table: Table, { fills, em }: Ruling): boolean {
  const words = table.cells.flatMap((cell) => cell.words);
  const isBare = (fill: Box): boolean => !words.some((word) => holds(fill, centreOf(word), middleOf(word)));
  const bars = fills.filter((fill) => isLong(fill, em) && meets(fill, table) && isBare(fill));
  const lengths = [widthOf, heightOf].map((measure) => new Set(bars.map((bar) => Math.round((3 * measure(bar)) / em))));
  return lengths.some(({ size }) => size > Math.max(3, bars.length / 3));
}

/** Its boxes each have two sides of their own, where cells share theirs. */
export function isFlowChart({ left, right, top, bottom, columns }: Table, { upright, em }: Ruling): boolean {
  const sides = upright.between(left - em, right + em).filter(({ from, to }) => from < bottom && to > top);
  const ends = new Set(sides.map(({ from, to }) => `${Math.round(from / em)} ${Math.round(to / em)}`));
  const tall = countOf(sides, ({ from, to }) => to - from > bottom - top);
  return sides.length > 1.5 * columns.length + 1 && ends.size > 2 && tall < sides.length / 2;
}

/** The first column's numbers fall in even steps, and are neither years nor ranks. */
export function startsWithAxis(body: readonly Strip[]): boolean {
  const labels = body.flatMap(({ pieces: [piece] }) => (piece?.first === 0 && piece.isValue ? piece.text : []));
  const numbers = labels
    .filter((text) => !isYear(text))
    .map((text) => Number(text.replace("−", "-").replace(/[^\d.-]/g, "")));
  const steps = numbers.slice(1).map((number, index) => (numbers[index] as number) - number);
  const [first = 0] = steps;
  const isEven = steps.length >= 3 && steps.every((step) => Math.abs(step - first) < first / 100);
  return isEven && (first !== 1 || numbers.includes(0));
}

/** A diagram's labels and a formula's parts are letters, digits and signs by themselves. */
export function saysSomething({ cells }: Table): boolean {
  const isTelling = ({ text }: Word): boolean => /\p{L}{3}|\p{Lo}|\d[.,:]?\d|\p{Lu}{2}/u.test(text);
  const telling = countOf(cells, ({ words }) => words.some(isTelling));
  return telling >= 2 || countOf(cells, ({ words }) => words.length === 1 && /^\d+$/.test(words[0]?.text ?? "")) > 8;
}
