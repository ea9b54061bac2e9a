import type { Line } from "./lines.ts";
import { isMostlyRightToLeft, type Span, textOf } from "./span.ts";

interface Column {
  left: number;
  right: number;
}

/** In ems, between baselines. */
const maxRowGap = 3.5;
const maxLineGap = 1.45;

/** The table that starts at a line, if one does: lines whose cells stand under each other. */
export function tableAt(lines: Line[], start: number): { rows: string[][]; end: number } | undefined {
  let columns: Column[] = lines[start]?.cells ?? [];
  if (columns.length < 2) return undefined;
  let end = start + 1;
  for (; end < lines.length; end++) {
    const [above, line] = [lines[end - 1] as Line, lines[end] as Line];
    const gap = (line.baseline - above.baseline) / line.size;
    const widened = withCells(columns, line.cells);
    const isLoneCell = line.cells.length === 1;
    const fits = isLoneCell ? gap < maxLineGap || (lines[end + 1]?.cells.length ?? 0) > 1 : true;
    if (!widened || !fits || gap > maxRowGap || (isLoneCell && widened.length > columns.length)) break;
    columns = widened;
  }
  const table = lines.slice(start, end);
  const fullRows = table.filter(({ cells }) => cells.length > 1).length;
  if (fullRows < (table.every(({ isTight }) => isTight) ? 3 : 2)) return undefined;
  const rows = rowsOf(table, columns);
  return { rows: isMostlyRightToLeft(rows.join()) ? rows.map((row) => row.reverse()) : rows, end };
}

const overlap = (a: Column, b: Column): boolean => a.left < b.right && b.left < a.right;

/** The columns, widened to take in a line's cells. Nothing if a cell lies across two, or two cells lie in one. */
function withCells(columns: Column[], cells: Span[]): Column[] | undefined {
  const widened = columns.map(({ left, right }) => ({ left, right }));
  const taken = new Set<Column>();
  for (const cell of cells) {
    const [column = { left: cell.left, right: cell.right }, second] = widened.filter((other) => overlap(other, cell));
    if (second || taken.has(column)) return undefined;
    if (!widened.includes(column)) widened.push(column);
    taken.add(
      Object.assign(column, { left: Math.min(column.left, cell.left), right: Math.max(column.right, cell.right) }),
    );
  }
  return taken.size > 0 ? widened.sort((a, b) => a.left - b.left) : undefined;
}

/** A cell of several lines is drawn whole before the next cell is, which tells its lines from the rows below. */
function rowsOf(lines: Line[], columns: Column[]): string[][] {
  const grid = lines.map(({ cells }) => {
    const row = new Array<Span | undefined>(columns.length).fill(undefined);
    for (const cell of cells)
      row[
        Math.max(
          0,
          columns.findIndex((column) => column.left <= cell.left && cell.right <= column.right),
        )
      ] = cell;
    return row;
  });
  const goesOn = grid.map((row, index) =>
    row.every((cell, column) => {
      const above = grid[index - 1]?.[column];
      return !cell || (above?.order === cell.order - 1 && cell.baseline - above.baseline < maxLineGap * cell.size);
    }),
  );
  const lastOfFirstColumn = grid.findLast(([cell]) => cell)?.[0]?.order ?? 0;
  const isDrawnByColumns = grid.every((row) => row.slice(1).every((cell) => !cell || cell.order > lastOfFirstColumn));

  const rows: string[][] = [];
  for (const [index, row] of grid.entries()) {
    const above = goesOn[index] && !(isDrawnByColumns && row[0]) ? rows.pop() : undefined;
    rows.push(row.map((cell, column) => `${above?.[column] ?? ""} ${cell ? textOf(cell) : ""}`.trim()));
  }
  return rows;
}
