import { boundsOf, boxOf, rangeOf, splitWhere } from "../geometry.ts";
import type { Box, Position, Range, Word } from "../page.ts";

export interface FoundCell extends Position {
  words: Word[];
}

/** A table's structure, before its words are made into text. */
export interface Table extends Box {
  /** Only those with words. */
  cells: FoundCell[];
  /** From left to right. */
  columns: Range[];
  /** It has the columns of a table on the page before, even those that are empty here. */
  isContinued?: boolean;
}

export function tableOf(cells: FoundCell[], columns: Range[], bounds?: Box): Table {
  const { left, right, top, bottom } = bounds ?? boundsOf(cells.flatMap(({ words }) => words.map(boxOf)));
  cells.sort((a, b) => a.row - b.row || a.column - b.column);
  // Where two claim one place, neither may be lost.
  const places = splitWhere(cells, (cell, before) => cell.row !== before.row || cell.column !== before.column);
  const joined = (alike: FoundCell[]): FoundCell =>
    alike.length === 1
      ? (alike[0] as FoundCell)
      : { ...(alike[0] as FoundCell), words: alike.flatMap(({ words }) => words) };
  return { left, right, top, bottom, columns, cells: places.map(joined) };
}

export function wordCountOf({ cells }: Table): number {
  return cells.reduce((count, { words }) => count + words.length, 0);
}

/** Of the rows that have words. */
export function rowCountOf({ cells }: Pick<Table, "cells">): number {
  return new Set(cells.map(({ row }) => row)).size;
}

/** The share of its places that have words. */
export function fullnessOf(table: Table): number {
  return table.cells.length / (table.columns.length * rowCountOf(table));
}

/** The stretch that the words of each column take. Nothing for a column with no cell of its own. */
export function extentsOf(cells: readonly FoundCell[], count: number): (Range | undefined)[] {
  const own = Map.groupBy(cells, ({ column, columnSpan }) => (columnSpan === 1 ? column : -1));
  return Array.from({ length: count }, (_, column) => {
    const words = own.get(column)?.flatMap((cell) => cell.words);
    return words && rangeOf(words);
  });
}

/** A figure, or a sign that stands for a missing one. It may have a note's letter or a short unit. */
export function isValue(text: string): boolean {
  return text.length < 40 && /^(?:\P{L}+|\P{L}*\d\P{L}*\p{L}{1,2}\P{L}*|n\.?\/?a\.?)$/iu.test(text);
}

/** Years, and spans of them, head columns as often as words do. */
export function isYear(text: string): boolean {
  return /^(?:19|20)\d\d(?:[-–/]\d{2,4})?\D{0,2}$/.test(text);
}
