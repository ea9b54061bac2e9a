import { boxOf, centreOf, countOf, holds, meets, middleOf, rankOf, turned } from "../geometry.ts";
import { linesOfWords } from "../lines.ts";
import type { Word } from "../page.ts";
import { withRowsParted } from "./bands.ts";
import { isChart, saysSomething } from "./charts.ts";
import type { Grid } from "./grids.ts";
import { mergedCellsOf } from "./merged-cells.ts";
import type { Ruling } from "./rules.ts";
import { type Strip, stripOf } from "./strips.ts";
import { type FoundCell, type Table, tableOf } from "./table.ts";

/** The table that a grid draws around these words, if it is one. Words at another `angle` stand turned in their cells. */
export function ruledTableOf(drawn: Grid, words: readonly Word[], angle: number, ruling: Ruling): Table | undefined {
  const upright = words.filter((word) => word.angle === angle);
  if (rowsBeside(drawn, upright, "below", ruling).length > 0) return undefined;
  const above = rowsBeside(drawn, upright, "above", ruling)[0];
  const top = above ? above.baseline - above.size : drawn.top;
  const grid = above ? { ...drawn, top, ys: [top, ...drawn.ys] } : drawn;

  const cells = withoutCaptions(mergedCellsOf(grid, placesOf(grid, words, angle), ruling.em), grid);
  const filled = cells.filter((cell) => cell.words.length > 0);
  const bands = [...Map.groupBy(filled, ({ row }) => row).values()];
  const columnCount = new Set(filled.map(({ column }) => column)).size;
  const fullRows = countOf(bands, (band) => band.length > 1);
  if (bands.length < 2 || filled.length < 0.25 * bands.length * columnCount) return undefined;
  if (fullRows < ((bands[0]?.length ?? 0) > 2 ? 1 : 2) || hasUnruledColumns(filled, angle, ruling)) return undefined;

  const last = filled.reduce((most, { row, rowSpan }) => Math.max(most, row + rowSpan), 0);
  const bounds = { ...grid, top: grid.ys[(filled[0] as FoundCell).row] as number, bottom: grid.ys[last] as number };
  const columns = grid.xs.slice(1).map((right, index) => ({ left: grid.xs[index] as number, right }));
  const table = tableOf(withRowsParted(filled, angle), columns, bounds);
  return isBorneOut(table, filled.length / cells.length, fullRows, ruling) ? table : undefined;
}

/** The words in each of a grid's places, row by row. */
function placesOf(grid: Grid, words: readonly Word[], angle: number): Word[][][] {
  const places = grid.ys.slice(1).map(() => grid.xs.slice(1).map((): Word[] => []));
  for (const word of words) {
    const box = word.angle === angle ? undefined : turned(boxOf(word), angle - word.angle);
    const [x, y] = box ? [centreOf(box), (box.top + box.bottom) / 2] : [centreOf(word), middleOf(word)];
    if (holds(grid, x, y)) places[rankOf(y, grid.ys) - 1]?.[rankOf(x, grid.xs) - 1]?.push(word);
  }
  return places;
}

/** A chart has a grid too. The fewer of its cells are filled, the less may be drawn in it. */
function isBorneOut(table: Table, filledShare: number, fullRows: number, ruling: Ruling): boolean {
  if (!saysSomething(table)) return filledShare === 1 && !ruling.drawings.some((box) => meets(box, table));
  return (fullRows > 1 && filledShare > 0.7) || (filledShare > 0.2 && !isChart(table, ruling));
}

/** A line just outside the grid that stands in its columns: a head with no rules, or a body under a boxed head. */
function rowsBeside(grid: Grid, words: readonly Word[], side: "above" | "below", { em, upright }: Ruling): Strip[] {
  const [low, high] = side === "above" ? [grid.top - 1.3 * em, grid.top] : [grid.bottom, grid.bottom + 1.5 * em];
  const near = words.filter((word) => holds({ ...grid, top: low, bottom: high }, centreOf(word), middleOf(word)));
  const columnAt = (x: number): number => rankOf(x, grid.xs);
  return linesOfWords(near)
    .filter(({ spans }) => spans.length > 1)
    .map((line) => stripOf(line, upright))
    .filter(({ pieces }) => {
      const isInColumns = pieces.every(({ left, right }) => columnAt(left + em / 5) === columnAt(right - em / 5));
      // A formula under a table is a note to it.
      return (
        !pieces.some(({ text }) => text.includes("=")) &&
        isInColumns &&
        new Set(pieces.map((piece) => columnAt(centreOf(piece)))).size >= Math.max(2, 0.6 * (grid.xs.length - 1))
      );
    });
}

/** A frame may also hold a title above the table and notes below it. They are left to be read as prose. */
function withoutCaptions(cells: FoundCell[], grid: Grid): FoundCell[] {
  const rows = Map.groupBy(cells, ({ row }) => row);
  const width = (grid.right - grid.left) * 0.9;
  const isAcross = ({ column, columnSpan }: FoundCell): boolean =>
    (grid.xs[column + columnSpan] as number) - (grid.xs[column] as number) > width;
  const inner = [...rows]
    .filter(([, own]) => !own.some(isAcross) && own.some(({ words }) => words.length > 0))
    .map(([row]) => row);
  return cells.filter(({ row }) => row >= (inner[0] ?? Infinity) && row <= (inner.at(-1) as number));
}

/** Rules may part only groups of columns. Such a table is left to be found by its gaps. */
function hasUnruledColumns(cells: readonly FoundCell[], angle: number, { upright }: Ruling): boolean {
  const columns = Map.groupBy(
    cells.filter(({ columnSpan }) => columnSpan === 1),
    ({ column }) => column,
  );
  return [...columns.values()].some((own) => {
    if (countOf(own, ({ words }) => words.length > 1) < own.length / 2) return false;
    const lines = own.flatMap(({ words }) => linesOfWords(words.filter((word) => word.angle === angle)));
    const parted = lines.filter(({ spans }) => spans.length > 1).map((line) => stripOf(line, upright));
    const figures = countOf(parted, ({ pieces }) => pieces.slice(1).some(({ isValue }) => isValue));
    const isHeaded = parted.some(({ pieces }) => countOf(pieces, ({ isValue }) => !isValue) > 1);
    return figures >= Math.max(2, 0.5 * lines.length) && (isHeaded || lines.length > 2 * own.length);
  });
}
