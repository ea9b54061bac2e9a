import { centreOf, countOf, median } from "../geometry.ts";
import { isTight, type Line, wordsOf } from "../lines.ts";
import type { Range } from "../page.ts";
import { leader } from "../typed-lines.ts";
import { isChart, isFlowChart, saysSomething, startsWithAxis } from "./charts.ts";
import type { Ruling } from "./rules.ts";
import type { Piece, Strip } from "./strips.ts";
import { type FoundCell, rowCountOf, type Table } from "./table.ts";

/** Lines whose gaps line up, and what the tests below want to know of them. */
interface Candidate {
  table: Table;
  lines: readonly Line[];
  body: readonly Strip[];
  /** The body's lines and the table's rows that have more than one cell, and those lines' pieces. */
  full: Strip[];
  rows: FoundCell[][];
  pieces: Piece[];
  hasFigures: boolean;
  /** Two rules or more run across it, so that less else is asked of it. */
  isRuled: boolean;
  ruling: Ruling;
}

const mathematics = /[=⇒⇔→↦∈∉⊆⊂∩∪∀∃∑∫∂∅◦∘{}\ufffd]/;

/** Much else has gaps that line up: justified prose, formulas, a table of contents, the labels of a chart. */
export function isPlausible(table: Table, body: readonly Strip[], lines: readonly Line[], ruling: Ruling): boolean {
  const { em, level } = ruling;
  const rows = [...Map.groupBy(table.cells, ({ row }) => row).values()].filter((cells) => cells.length > 1);
  const full = body.filter(({ pieces }) => pieces.length > 1);
  const pieces = full.flatMap((strip) => strip.pieces);
  const figures = countOf(pieces, ({ isValue, first, text }) => isValue && first > 0 && /\d/.test(text));
  const rules = level.between(table.top - em, table.bottom + em);
  const isRuled = countOf(rules, ({ from, to }) => from < table.left + em && to > table.right - em) >= 2;
  const candidate = { table, lines, body, full, rows, pieces, hasFigures: figures >= full.length / 2, isRuled, ruling };
  const doubts = [
    isTooSlight,
    isRagged,
    isFormula,
    isDiagram,
    hasMarginNotes,
    ...(isRuled ? [] : [isContents, isList, isProse]),
  ];
  return !doubts.some((doubt) => doubt(candidate));
}

/** A few lines agree by chance, as a running head does with the line under it. */
function isTooSlight({ table, lines, body, full, rows, hasFigures, isRuled }: Candidate): boolean {
  if (full.length === 0 || rows.length < 2) return true;
  if (isRuled || rows.length >= 4) return false;
  if (rowCountOf(table) - rows.length > (hasFigures ? rows.length : 1)) return true;
  if (rows.length === 3) return false;
  const isSpread = body.some(
    ({ baseline, size }, index) => baseline - (body[index - 1]?.baseline ?? baseline) > 2.5 * size,
  );
  const count = table.columns.length;
  return isSpread || lines.every(isTight) || (count === 2 && !hasFigures) || rows.flat().length < 1.5 * count;
}

/** In a table, most pieces share a side or their centre with the rest of their column. */
function isRagged({ table: { columns }, full, pieces, isRuled, ruling: { em } }: Candidate): boolean {
  if (countOf(pieces, ({ first, last }) => last > first) > 0.2 * pieces.length) return true;
  if (!isRuled && pieces.length < 0.45 * full.length * columns.length) return true;
  const later = pieces.filter(({ first }) => first > 0);
  let aligned = 0;
  for (const own of Map.groupBy(later, ({ first }) => first).values()) {
    if (own.length === 1 && !own[0]?.isValue && later.length >= columns.length) continue;
    const counts = [({ left }: Range) => left, ({ right }: Range) => right, centreOf].map((sideOf) => {
      const usual = median(own.map(sideOf)) ?? 0;
      return countOf(own, (piece) => Math.abs(sideOf(piece) - usual) < (piece.isValue ? 1.2 : 0.4) * em);
    });
    aligned += Math.max(...counts);
  }
  return aligned < (isRuled ? 0.5 : 0.75) * later.length;
}

function isFormula({ table: { cells }, lines, full, hasFigures, isRuled }: Candidate): boolean {
  const formulas = countOf(lines, (line) => wordsOf(line).some(({ text }) => mathematics.test(text)));
  if (formulas === 0) return false;
  const wordy = countOf(cells, ({ words }) => words.some(({ text }) => /\p{L}{4}|\d[.,]?\d/u.test(text)));
  if (wordy < 0.4 * cells.length) return true;
  return !isRuled && formulas >= full.length / 3 && (formulas > 1 || !hasFigures || full.length <= 2);
}

function isDiagram({ table, body, pieces, isRuled, ruling }: Candidate): boolean {
  const count = table.columns.length;
  if (startsWithAxis(body) && (count === 2 || pieces.length < 0.7 * body.length * count)) return true;
  return !saysSomething(table) || isChart(table, ruling) || (!isRuled && isFlowChart(table, ruling));
}

/** What stands beside the middle of a sentence is a note in the margin, and no row's label. */
function hasMarginNotes({ full }: Candidate): boolean {
  const isMidSentence = ({ text, words }: Piece): boolean => words.length > 8 && /^\p{Ll}/u.test(text);
  const beside = countOf(full, ({ pieces }) => pieces.length === 2 && pieces.some(isMidSentence));
  return full.length < 8 && beside >= full.length / 3;
}

/** Dots lead to numbers of pages, which only rise. */
function isContents({ full, lines }: Candidate): boolean {
  const pages = full.map(({ pieces }) => Number(pieces.at(-1)?.text)).filter(Number.isInteger);
  const isEntry = ({ pieces }: Strip): boolean => pieces.length === 2 || (pieces.length === 3 && !pieces[1]?.isValue);
  const rise = pages.length > 0.7 * full.length && pages.every((page, index) => page >= (pages[index - 1] ?? 0));
  return rise && full.every(isEntry) && lines.some((line) => wordsOf(line).some(({ text }) => text === leader));
}

/** Numbered headings, notes or references. */
function isList({ table, full }: Candidate): boolean {
  const marker = /^(?:[[(]?(?:\d{1,3}(?:\.\d+)*|\p{L}|[ivxIVX]+)[.)\]]?|[^\p{L}\d]{1,3}|\[.*\])$/u;
  const isItem = ({ pieces: [mark, text] }: Strip): boolean => marker.test(mark?.text ?? "") && !text?.isValue;
  return table.columns.length === 2 && countOf(full, isItem) >= 0.8 * full.length;
}

/** Sentences run on from piece to piece. */
function isProse({ pieces, lines, hasFigures }: Candidate): boolean {
  const isJustified = lines.every(isTight);
  const runsOn = ({ first, text, words }: Piece): boolean =>
    first === 0 && /^\p{Ll}/u.test(text) && (words.length > 3 || isJustified);
  return !hasFigures && countOf(pieces, runsOn) > 0.2 * pieces.length;
}
