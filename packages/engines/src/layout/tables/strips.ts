import { isRightToLeft } from "../direction.ts";
import { countOf, overlapOf, splitWhere } from "../geometry.ts";
import { type Line, wordsOf } from "../lines.ts";
import type { Range, Word } from "../page.ts";
import { gaps, roughTextOf } from "../spans.ts";
import { isDashes, leader } from "../typed-lines.ts";
import type { Rules } from "./rules.ts";
import { isValue, isYear } from "./table.ts";

/** What one line has of one cell. */
export interface Piece extends Range {
  words: Word[];
  text: string;
  isValue: boolean;
  /** Its first and last column, once those are known. */
  first: number;
  last: number;
}

/** One line of a table. A row has one or more. */
export interface Strip {
  pieces: Piece[];
  baseline: number;
  size: number;
}

export function pieceOf(words: Word[], first = 0, last = first): Piece {
  const text = roughTextOf({ words });
  let [left, right] = [Infinity, -Infinity];
  for (const word of words) {
    left = Math.min(left, word.left);
    right = Math.max(right, word.right);
  }
  return { left, right, words, text, isValue: isValue(text), first, last };
}

/** Cuts a line at wide gaps, at rules, and between two numbers. */
export function stripOf(line: Line, upright: Rules): Strip {
  const { baseline, size } = line;
  const words = wordsOf(line)
    .filter((word) => word.text !== leader && !isDashes(word))
    .sort((a, b) => a.left - b.left);
  const parts = (word: Word, before: Word, group: Word[]): boolean => {
    const gap = (word.left - before.right) / Math.max(word.size, before.size, 0.8 * size);
    if (gap < 0.05) return false;
    const rules = upright.between(before.right - size / 10, word.left + size / 10);
    if (rules.some(({ from, to }) => from < baseline - size / 2 && to > baseline)) return true;
    if (group.length === 1 && /^\p{Sc}$/u.test(before.text) && /^[-−(]?[\d.—–-]/.test(word.text)) return false;
    // A cell is drawn whole before the next, so two words that were not drawn together are in two.
    if (gap > gaps.word && Math.abs(word.order - before.order) > 1 && !isRightToLeft(word.text + before.text))
      return true;
    return gap >= gaps.cell || (gap > gaps.word && areTwoNumbers(before.text, word.text, gap));
  };
  return { pieces: splitWhere(words, parts).map((group) => pieceOf(group)), baseline, size };
}

/** A space may also group a number's digits, as in 1 500, or stand before its share, as in 12 (5%). */
function areTwoNumbers(before: string, after: string, gap: number): boolean {
  if (!/\d[%)*]?$/.test(before) || !/^[-−+(\p{Sc}]?\.?\d/u.test(after) || /\p{L}/u.test(before + after)) return false;
  return gap > 0.65 || !(after[0] === "(" || (/^\D?\d{1,4}$/.test(before) && /^\d{2,4}(?![\d–-])/.test(after)));
}

/** Whether it has figures, as a row of the body has and a row of the head seldom does. */
export function isData({ pieces }: Strip): boolean {
  const figures = countOf(
    pieces,
    ({ isValue, text }, index) => index > 0 && isValue && /\d/.test(text) && !isYear(text),
  );
  return figures > 0 && countOf(pieces, ({ isValue }) => isValue) >= (pieces.length - 1) / 3;
}

/** How much of a stretch is ruled between two lines. */
export function ruledShare(above: Strip, below: Strip, range: Range, level: Rules): number {
  return level.coverage(above.baseline - above.size / 10, below.baseline - below.size / 2, range);
}

/** Whether a text reads as the rest of what the line above began. */
export function goesOn(text: string): boolean {
  return /^[\p{Ll}(]/u.test(text);
}

/** Gives each piece its columns. One that lies across several is cut where its words show it to be several. */
export function placed(strip: Strip, columns: readonly Range[]): Strip {
  const pieces = strip.pieces.flatMap((piece) => {
    locate(piece, columns);
    return piece.first === piece.last ? piece : cutAtGutters(piece, columns, strip.size);
  });
  const shared = splitWhere(pieces, (piece, before) => piece.first > before.last);
  const merge = (group: Piece[]): Piece =>
    pieceOf(
      group.flatMap(({ words }) => words),
      group[0]?.first,
      Math.max(...group.map(({ last }) => last)),
    );
  return { ...strip, pieces: shared.map((group) => (group.length > 1 ? merge(group) : (group[0] as Piece))) };
}

function locate(piece: Piece, columns: readonly Range[]): Piece {
  piece.first = columns.findIndex((column) => overlapOf(column, piece) > 0);
  piece.last = columns.findLastIndex((column) => overlapOf(column, piece) > 0);
  if (piece.first < 0) {
    const overlaps = columns.map((column) => overlapOf(column, piece));
    piece.first = piece.last = overlaps.indexOf(Math.max(...overlaps));
  }
  return piece;
}

function cutAtGutters(piece: Piece, columns: readonly Range[], em: number): Piece[] {
  const { words } = piece;
  const flush = cutAtEdges(piece, columns, em);
  if (flush) return flush;
  const columnOf = (word: Word): number => locate(pieceOf([word]), columns).last;
  const parts = splitWhere(words, (word, before) => word.left > before.right && columnOf(word) > columnOf(before)).map(
    (group) => locate(pieceOf(group), columns),
  );
  const narrowest = Math.min(
    ...words
      .slice(1)
      .map((word, index) => word.left - (words[index] as Word).right)
      .filter((gap) => gap > gaps.word * em),
  );
  const slack = words[0]?.isScanned ? 0.5 : 0.2;
  const isAligned = ({ left, right, first, last }: Piece): boolean => {
    const [toLeft, toRight] = [left - (columns[first] as Range).left, right - (columns[last] as Range).right];
    return first === last && Math.min(Math.abs(toLeft), Math.abs(toRight), Math.abs(toLeft + toRight) / 2) < slack * em;
  };
  const areAligned = parts.every(isAligned);
  const isCut = (part: Piece, before: Piece): boolean =>
    areAligned || part.left - before.right > Math.min(0.65 * em, 1.5 * narrowest);
  return splitWhere(parts, isCut).map((group) => locate(pieceOf(group.flatMap((part) => part.words)), columns));
}

/** Headings may be wider than their figures and all but touch, yet each ends just where its column does. */
function cutAtEdges(piece: Piece, columns: readonly Range[], em: number): Piece[] | undefined {
  const own = columns.slice(piece.first, piece.last + 1);
  const endsColumn = ({ right }: Range): boolean => own.some((column) => Math.abs(column.right - right) < 0.15 * em);
  const groups = splitWhere(
    piece.words,
    (word, before) => word.left - before.right > gaps.word * em && endsColumn(before),
  );
  if (groups.length !== own.length || (!endsColumn(piece) && groups.length < 3)) return undefined;
  return groups.map((group, index) => pieceOf(group, piece.first + index));
}
