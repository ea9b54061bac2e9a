import { countOf, overlapOf, rangeOf, widthOf } from "../geometry.ts";
import type { Line } from "../lines.ts";
import type { Range } from "../page.ts";
import { roughTextOf } from "../spans.ts";
import { cellsOf, type Found } from "./aligned.ts";
import type { Ruling } from "./rules.ts";
import { isData, placed, type Strip, stripOf } from "./strips.ts";
import { type FoundCell, isValue, isYear, type Table, tableOf } from "./table.ts";

/** A running head or foot has no more lines than this. */
export const maxFurnitureLines = 4;

/**
 * The rows at the top of a page that go on with a table of the page before, and have no head of their own. Alone they
 * could be too few to be seen as a table, or lack a column that happens to be empty.
 */
export function rowsGoingOn(before: Table, lines: readonly Line[], ruling: Ruling): Found | undefined {
  const strips = lines.map((line) => stripOf(line, ruling.upright));
  const hasFigures = before.cells.some(isFigure);
  for (let start = 0; start <= maxFurnitureLines && start < strips.length; start++) {
    const first = strips[start] as Strip;
    if (first.pieces.length < 2) continue;
    // Facing pages have different margins.
    const shift = rangeOf(strips.slice(start, start + 8).flatMap(({ pieces }) => pieces)).left - before.left;
    const columns = [0, shift]
      .map((by) => before.columns.map(({ left, right }) => ({ left: left + by, right: right + by })))
      .find((moved) => fits(first, moved));
    if (!columns) continue;
    const isRunningHead = first.pieces.length < 0.6 * columns.length && stepAfter(strips, start) > 2.5;
    if (isRunningHead) continue;
    if (
      hasFigures
        ? !isData(first)
        : isHeadLike(
            first.pieces.flatMap(({ words }) => words),
            before,
          )
    )
      return undefined;

    let end = start + 1;
    while (end < strips.length && stepAfter(strips, end - 1) < 3.8 && fits(strips[end] as Strip, columns)) end++;
    while ((strips[end - 1] as Strip).pieces.length < 2 && stepAfter(strips, end - 2) > 1.6) end--;
    // Lines that go on in other columns are another table.
    if ((strips[end]?.pieces.length ?? 0) > 1 && stepAfter(strips, end - 1) < 2.5) return undefined;
    const body = strips.slice(start, end).map((strip) => placed(strip, columns));
    return { start, end, table: { ...tableOf(cellsOf([], body, columns, ruling), columns), isContinued: true } };
  }
  return undefined;
}

function stepAfter(strips: readonly Strip[], index: number): number {
  const [strip, next] = [strips[index] as Strip, strips[index + 1]];
  return next ? (next.baseline - strip.baseline) / strip.size : 0;
}

/** Each piece lies in a column of its own. */
function fits({ pieces }: Strip, columns: readonly Range[]): boolean {
  const taken = pieces.map((piece) => columns.filter((column) => overlapOf(column, piece) > 0));
  return taken.every((own) => own.length === 1) && new Set(taken.flat()).size === pieces.length;
}

/** A table with the head of the one before it, if it has that one's columns and no head of its own. */
export function withHeadOf(before: Table, table: Table): Table {
  const isAlike = (column: Range, index: number): boolean => {
    const other = before.columns[index] as Range;
    const moved = { left: other.left + table.left - before.left, right: other.right + table.left - before.left };
    return [other, moved].some((range) => overlapOf(range, column) >= 0.7 * Math.min(widthOf(range), widthOf(column)));
  };
  if (table.columns.length !== before.columns.length || !table.columns.every(isAlike)) return table;
  const head = headCellsOf(before);
  const firstRow = table.cells.filter(({ row }) => row === table.cells[0]?.row);
  const hasOwn = before.cells.some(isFigure)
    ? !firstRow.some(isFigure)
    : isHeadLike(
        firstRow.flatMap(({ words }) => words),
        before,
      );
  if (head.length === 0 || hasOwn) return table;
  const rows = Math.max(...head.map(({ row, rowSpan }) => row + rowSpan));
  return { ...table, cells: [...head, ...table.cells.map((cell) => ({ ...cell, row: cell.row + rows }))] };
}

function isFigure(cell: FoundCell): boolean {
  const text = roughTextOf(cell);
  return cell.column > 0 && isValue(text) && /\d/.test(text) && !isYear(text);
}

/** The first row, and those that its cells reach down to. */
function headCellsOf({ cells }: Table): FoundCell[] {
  const first = cells.filter(({ row }) => row === cells[0]?.row);
  const end = Math.max(...first.map(({ row, rowSpan, columnSpan }) => row + Math.max(rowSpan, columnSpan > 1 ? 2 : 1)));
  return first.some(isFigure) ? [] : cells.filter(({ row }) => row < end);
}

/** In a table of words, a head shows by being bold, or by saying what the last one said. */
function isHeadLike(words: FoundCell["words"], before: Table): boolean {
  const known = new Set(headCellsOf(before).flatMap((cell) => cell.words.map(({ text }) => text)));
  return words.every(({ isBold }) => isBold) || countOf(words, ({ text }) => known.has(text)) > words.length / 2;
}
