import { boxOf, centreOf, countOf, heightOf, holds, median, meets, middleOf, widthOf } from "../geometry.ts";
import { isTight, type Line, wordsOf } from "../lines.ts";
import type { Box, Range, Word } from "../page.ts";
import { leader } from "../typed-lines.ts";
import type { Ruling } from "./rules.ts";
import type { Piece, Strip } from "./strips.ts";
import { isYear, type Table } from "./table.ts";

const mathematics = /[=⇒⇔→↦∈∉⊆⊂∩∪∀∃∑∫∂∅◦∘{}\ufffd]/;

/** Much else has gaps that line up: justified prose, formulas, a table of contents, the labels of a chart. */
export function isPlausible(table: Table, body: readonly Strip[], lines: readonly Line[], ruling: Ruling): boolean {
  const rows = [...Map.groupBy(table.cells, ({ row }) => row).values()].filter((cells) => cells.length > 1);
  const full = body.filter(({ pieces }) => pieces.length > 1);
  const pieces = full.flatMap((strip) => strip.pieces);
  const { em, level } = ruling;
  const rules = level.between(table.top - em, table.bottom + em);
  const isRuled = countOf(rules, ({ from, to }) => from < table.left + em && to > table.right - em) >= 2;
  const hasFigures =
    countOf(pieces, ({ isValue, first, text }) => isValue && first > 0 && /\d/.test(text)) >= full.length / 2;
  const isSlight = lines.every(isTight) || (table.columns.length === 2 && !hasFigures);
  if (full.length === 0 || rows.length < (isSlight && !isRuled ? 3 : 2) || isChart(table, ruling)) return false;

  if (countOf(pieces, ({ first, last }) => last > first) > 0.2 * pieces.length) return false;
  if (alignedShare(pieces, table.columns, em) < (isRuled ? 0.5 : 0.75)) return false;
  const formulas = countOf(lines, (line) => wordsOf(line).some(({ text }) => mathematics.test(text)));
  const wordy = countOf(table.cells, ({ words }) => words.some(({ text }) => /\p{L}{4}|\d[.,]?\d/u.test(text)));
  if (!saysSomething(table) || (formulas > 0 && wordy < 0.4 * table.cells.length)) return false;
  if (
    hasMarginNotes(full) ||
    (isAxis(body) && (table.columns.length === 2 || pieces.length < 0.7 * body.length * table.columns.length))
  )
    return false;
  if (isRuled) return true;
  if (isBoxed(table, ruling)) return false;
  const steps = body.slice(1).map(({ baseline, size }, index) => (baseline - (body[index] as Strip).baseline) / size);
  // Two lines agree by chance, as a running head does with the line under it.
  if (rows.length < 3 && (steps.some((step) => step > 2.5) || rows.flat().length < 1.5 * table.columns.length))
    return false;
  const loneRows = new Set(table.cells.map(({ row }) => row)).size - rows.length;
  if (rows.length < 4 && loneRows > (hasFigures ? rows.length : 1)) return false;
  if (formulas >= full.length / 3 && formulas > (hasFigures && full.length > 2 ? 1 : 0)) return false;
  if (pieces.length < 0.45 * full.length * table.columns.length) return false;
  return !isContents(full, lines) && !isList(full, table.columns) && (hasFigures || !isProse(pieces, lines));
}

/** A diagram's labels and a formula's parts are letters, digits and signs by themselves. */
export function saysSomething({ cells }: Table): boolean {
  const isTelling = ({ text }: Word): boolean => /\p{L}{3}|\p{Lo}|\d[.,:]?\d|\p{Lu}{2}/u.test(text);
  const telling = countOf(cells, ({ words }) => words.some(isTelling));
  return telling >= 2 || countOf(cells, ({ words }) => words.length === 1 && /^\d+$/.test(words[0]?.text ?? "")) > 8;
}

/** Curves run through it, or bars with no words on them. */
export function isChart(table: Table, { drawings, fills, em }: Ruling): boolean {
  const isLarge = (box: Box): boolean => Math.max(widthOf(box), heightOf(box)) > 2.5 * em;
  // A frame with round corners goes around the words.
  const isFrame = (box: Box): boolean =>
    widthOf(box) > widthOf(table) - em &&
    table.cells.some(({ words: [word], column }) => column === 0 && word && meets(box, boxOf(word)));
  if (
    drawings.some(
      (box) => isLarge(box) && meets(box, table) && !isFrame(box) && Math.min(widthOf(box), heightOf(box)) > 1.8 * em,
    )
  )
    return true;
  // Arrows and dots, among labels that leave most places empty.
  const isSparse = table.cells.length < 0.75 * table.columns.length * new Set(table.cells.map(({ row }) => row)).size;
  if (isSparse && countOf(drawings, (box) => meets(box, table)) > 1 && table.cells.length < 12 + table.columns.length)
    return true;
  const inside = fills.filter((fill) => isLarge(fill) && meets(fill, table));
  if (inside.length < 3) return false;
  const words = table.cells.flatMap((cell) => cell.words);
  const bars = inside.filter((fill) => !words.some((word) => holds(fill, centreOf(word), middleOf(word))));
  const sizes = (measure: (box: Box) => number): number =>
    new Set(bars.map((bar) => Math.round((3 * measure(bar)) / em))).size;
  return Math.max(sizes(widthOf), sizes(heightOf)) > Math.max(3, bars.length / 3);
}

/** A flow chart's boxes each have two sides of their own, where cells share theirs. */
function isBoxed({ left, right, top, bottom, columns }: Table, { upright, em }: Ruling): boolean {
  const sides = upright.between(left - em, right + em).filter(({ from, to }) => from < bottom && to > top);
  const ends = new Set(sides.map(({ from, to }) => `${Math.round(from / em)} ${Math.round(to / em)}`));
  return (
    sides.length > 1.5 * columns.length + 1 &&
    ends.size > 2 &&
    countOf(sides, ({ from, to }) => to - from > bottom - top) < sides.length / 2
  );
}

/** Of the pieces after the first column, those that share a side or their centre with most of their column. */
function alignedShare(pieces: readonly Piece[], columns: readonly Range[], em: number): number {
  const later = pieces.filter(({ first }) => first > 0);
  let aligned = 0;
  for (const own of Map.groupBy(later, ({ first }) => first).values()) {
    const counts = [({ left }: Range) => left, ({ right }: Range) => right, centreOf].map((sideOf) => {
      const usual = median(own.map(sideOf)) ?? 0;
      return countOf(own, (piece) => Math.abs(sideOf(piece) - usual) < (piece.isValue ? 1.2 : 0.4) * em);
    });
    aligned +=
      own.length > 1 || own.some(({ isValue }) => isValue) || later.length < columns.length ? Math.max(...counts) : 0;
  }
  return aligned / later.length;
}

/** Dots lead to numbers of pages, which only rise. */
function isContents(full: readonly Strip[], lines: readonly Line[]): boolean {
  const pages = full.map(({ pieces }) => Number(pieces.at(-1)?.text)).filter(Number.isInteger);
  const rise = pages.length > 0.7 * full.length && pages.every((page, index) => page >= (pages[index - 1] ?? 0));
  return (
    rise &&
    lines.some((line) => wordsOf(line).some(({ text }) => text === leader)) &&
    full.every(({ pieces }) => pieces.length <= 3 && !pieces.slice(1, -1).some(({ isValue }) => isValue))
  );
}

/** Numbered headings, notes or references. */
function isList(full: readonly Strip[], columns: readonly Range[]): boolean {
  const isNumbered = ({ pieces: [mark, text] }: Strip): boolean =>
    /^(?:[[(]?(?:\d{1,3}(?:\.\d+)*|\p{L}|[ivxIVX]+)[.)\]]?|[^\p{L}\d]{1,3}|\[.*\])$/u.test(mark?.text ?? "") &&
    !text?.isValue;
  return columns.length === 2 && countOf(full, isNumbered) >= 0.8 * full.length;
}

/** Sentences run on from piece to piece. */
function isProse(pieces: readonly Piece[], lines: readonly Line[]): boolean {
  const isRunning = ({ text, words }: Piece): boolean =>
    /^\p{Ll}/u.test(text) && (words.length > 3 || lines.every(isTight));
  return (
    countOf(
      pieces.filter(({ first }) => first === 0),
      isRunning,
    ) >
    0.2 * pieces.length
  );
}

/** What stands beside the middle of a sentence is a note in the margin, and no row's label. */
function hasMarginNotes(full: readonly Strip[]): boolean {
  const isMidSentence = ({ text, words }: Piece): boolean => words.length > 8 && /^\p{Ll}/u.test(text);
  return (
    countOf(full, ({ pieces }) => pieces.length === 2 && pieces.some(isMidSentence)) >= full.length / 3 &&
    full.length < 8
  );
}

/** Numbers that fall in even steps, and are neither years nor ranks. */
function isAxis(body: readonly Strip[]): boolean {
  const labels = body.flatMap(({ pieces: [piece] }) =>
    piece?.first === 0 && piece.isValue && !isYear(piece.text) ? piece.text : [],
  );
  const numbers = labels.map((text) => Number(text.replace("−", "-").replace(/[^\d.-]/g, "")));
  const steps = numbers.slice(1).map((number, index) => (numbers[index] as number) - number);
  const [first = 0] = steps;
  return (
    steps.length >= 3 &&
    first > 0 &&
    (first !== 1 || numbers.includes(0)) &&
    steps.every((step) => Math.abs(step - first) < first / 100)
  );
}
