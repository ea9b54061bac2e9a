import { countOf, rangeOf, splitWhere } from "../geometry.ts";
import type { Line } from "../lines.ts";
import type { Range } from "../page.ts";
import { columnsOf } from "./gutters.ts";
import { headOf } from "./head.ts";
import { headLengthOf } from "./head-length.ts";
import { isPlausible } from "./plausible.ts";
import { labelOf, rowsOf } from "./rows.ts";
import type { Ruling } from "./rules.ts";
import { Stretches } from "./stretches.ts";
import { goesOn, isData, placed, ruledShare, type Strip } from "./strips.ts";
import { type FoundCell, type Table, tableOf } from "./table.ts";

/** A table, and the lines that it takes. */
export interface Found {
  table: Table;
  start: number;
  end: number;
}

/** The tables among one column's lines that have no grid, and show only by how their cells stand under each other. */
export function alignedTablesOf(lines: readonly Line[], ruling: Ruling): Found[] {
  const found: Found[] = [];
  const stretches = new Stretches(lines, ruling);
  for (let from = 0; from < lines.length; ) {
    const core = stretches.coreFrom(from);
    if (!core) break;
    const rough = stretches.strips(core);
    const roughHead = headLengthOf(rough, ruling.level);
    const columns = columnsOf(rough.slice(roughHead), rough.slice(0, roughHead), ruling.upright);
    from = core.end;
    if (columns.length < 2) continue;

    const { start, end } = stretches.widened(core, columns, found.at(-1)?.end ?? 0);
    const strips = stretches.strips({ start, end }).map((strip) => placed(strip, columns));
    const headLength = roughHead + countOf(strips, ({ baseline }) => baseline < (rough[0] as Strip).baseline);
    const [head, body] = [strips.slice(0, headLength), strips.slice(headLength)];
    const table = tableOf(cellsOf(head, body, columns, ruling), columns);
    if (!isPlausible(table, body, lines.slice(start, end), ruling)) continue;
    found.push({ table, start, end });
    from = end;
  }
  return found;
}

export function cellsOf(head: Strip[], body: Strip[], columns: Range[], ruling: Ruling): FoundCell[] {
  const cells = headOf(head, columns, ruling);
  const firstRow = Math.max(0, ...cells.map(({ row, rowSpan }) => row + rowSpan));
  for (const [index, row] of bodyRowsOf(body, rangeOf(columns), ruling).entries()) {
    const pieces = row.flatMap((strip) => strip.pieces).sort((a, b) => a.first - b.first);
    for (const group of splitWhere(pieces, (piece, before) => piece.first > before.first)) {
      const { first, last, words } = group[0] as (typeof group)[0];
      const free = (pieces.find((piece) => piece.first > first)?.first ?? columns.length) - first;
      // A long label only runs on into the empty cells beside it. So does a receipt's line, which keeps to no column.
      const columnSpan = first === 0 || words[0]?.isScanned ? 1 : Math.min(free, last - first + 1);
      cells.push({
        words: group.flatMap(({ words }) => words),
        row: firstRow + index,
        rowSpan: 1,
        column: first,
        columnSpan,
      });
    }
  }
  return cells;
}

function bodyRowsOf(body: Strip[], range: Range, ruling: Ruling): Strip[][] {
  const isParted = (above: Strip, below: Strip): boolean => ruledShare(above, below, range, ruling.level) > 0.6;
  const bands = splitWhere(body, (strip, above) => isParted(above, strip));
  const startsRow = (strip: Strip): boolean =>
    strip.pieces.length > 1 && !strip.pieces.some(({ text }) => goesOn(text));
  const isOneRow = (band: Strip[]): boolean =>
    countOf(band.filter(labelOf), isData) <= 1 && countOf(band.filter(labelOf), startsRow) <= 2;
  const rows = rowsOf(body, isParted);
  return bands.length > 2 && bands.length > rows.length / 3 && bands.every(isOneRow) ? bands : rows;
}
