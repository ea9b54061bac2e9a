import { countOf, overlapOf, rangeOf, splitWhere, widthOf } from "../geometry.ts";
import type { Line } from "../lines.ts";
import type { Range } from "../page.ts";
import { columnsOf } from "./gutters.ts";
import { headOf } from "./head.ts";
import { isPlausible } from "./plausible.ts";
import { labelOf, rowsOf } from "./rows.ts";
import type { Ruling } from "./rules.ts";
import { Stretches } from "./stretches.ts";
import { isData, placed, type Strip } from "./strips.ts";
import { type FoundCell, type Table, tableOf } from "./table.ts";

/** A table, and the lines that it takes. */
export interface Found {
  table: Table;
  start: number;
  end: number;
}

const maxHeadLines = 9;

/** The tables among one column's lines that have no grid, and show only by how their cells stand under each other. */
export function alignedTablesOf(lines: readonly Line[], ruling: Ruling): Found[] {
  const found: Found[] = [];
  const stretches = new Stretches(lines, ruling);
  for (let from = 0; from < lines.length; ) {
    const core = stretches.coreFrom(from);
    if (!core) break;
    const rough = stretches.strips(core);
    const roughHead = headLengthOf(rough, ruling);
    const columns = columnsOf(rough.slice(roughHead), rough.slice(0, roughHead), ruling.upright);
    from = core.end;
    if (columns.length < 2) continue;

    const { start, end } = stretches.widened(core, columns, found.at(-1)?.end ?? 0);
    const strips = stretches.strips({ start, end }).map((strip) => placed(strip, columns));
    const headLength =
      roughHead > 0 || start < core.start
        ? roughHead + countOf(strips, ({ baseline }) => baseline < (rough[0] as Strip).baseline)
        : 0;
    const [head, body] = [strips.slice(0, headLength), strips.slice(headLength)];
    const table = tableOf(cellsOf(head, body, columns, ruling), columns);
    if (!isPlausible(table, body, lines.slice(start, end), ruling)) continue;
    found.push({ table, start, end });
    from = end;
  }
  return found;
}

export function cellsOf(head: Strip[], body: Strip[], columns: Range[], ruling: Ruling): FoundCell[] {
  const cells = headOf(head, columns, ruling.level);
  const firstRow = Math.max(0, ...cells.map(({ row, rowSpan }) => row + rowSpan));
  for (const [index, row] of bodyRowsOf(body, rangeOf(columns), ruling).entries()) {
    const pieces = row.flatMap((strip) => strip.pieces).sort((a, b) => a.first - b.first);
    for (const group of splitWhere(pieces, (piece, before) => piece.first > before.first)) {
      const { first, last } = group[0] as (typeof group)[0];
      const free = (pieces.find((piece) => piece.first > first)?.first ?? columns.length) - first;
      // A long label only runs on into the empty cells beside it.
      const columnSpan = first === 0 ? 1 : Math.min(free, last - first + 1);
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
  const isParted = (above: Strip, below: Strip): boolean => ruledShare(above, below, range, ruling) > 0.6;
  const bands = splitWhere(body, (strip, above) => isParted(above, strip));
  const isOneRow = (band: Strip[]): boolean => countOf(band, (strip) => isData(strip) && labelOf(strip)) <= 1;
  const rows = rowsOf(body, isParted);
  return bands.length > 2 && bands.length > rows.length / 3 && bands.every(isOneRow) ? bands : rows;
}

function ruledShare(above: Strip, below: Strip, range: Range, { level }: Ruling): number {
  return level.coverage(above.baseline - above.size / 10, below.baseline - below.size / 2, range);
}

/** The head ends at a rule across the table, or else before the first figures. */
function headLengthOf(strips: Strip[], ruling: Ruling): number {
  const range = rangeOf(strips.flatMap(({ pieces }) => pieces));
  const stub = strips.find(
    (strip) =>
      isData(strip) &&
      overlapOf(range, strip.pieces[0] as Range) > 0 &&
      (strip.pieces[0] as Range).left < range.left + widthOf(range) / 8,
  );
  const firstData = stub ? strips.indexOf(stub) : -1;
  const ruled = strips
    .slice(1, maxHeadLines + 1)
    .flatMap((strip, index) => (ruledShare(strips[index] as Strip, strip, range, ruling) > 0.9 ? index + 1 : []));
  const [rule] = ruled;
  if (
    rule &&
    countOf(strips.slice(0, rule), isData) <= (strips.length - rule > 3 ? 2 : 0) &&
    (firstData < 0 || rule <= firstData + 1)
  ) {
    // A rule under the headings of groups may also cross the table.
    const isAlone = (strip: Strip): boolean => strip.pieces.length === 1;
    const next = ruled.findLast((at) => at <= firstData && !strips.slice(rule, at).every(isAlone));
    return next && (strips[0] as Strip).pieces.length < (stub as Strip).pieces.length - 1 ? next : rule;
  }
  if (!stub || firstData > maxHeadLines) return 0;
  const isLabelAlone = ({ pieces }: Strip): boolean =>
    pieces.length === 1 && (pieces[0] as Range).left < (stub.pieces[0] as Range).right;
  const length = strips.slice(0, firstData).findLastIndex((strip) => !isLabelAlone(strip)) + 1;
  // Rows of words may come before the first row with figures.
  const full = strips.slice(0, length).filter(({ pieces }) => pieces.length >= stub.pieces.length);
  return full.length > 1 &&
    full.every(({ pieces }) => !/^[\p{Ll}(]/u.test(pieces.at(-1)?.text ?? "")) &&
    full[0] === strips[0]
    ? 1
    : length;
}
