import { centreOf, holds, middleOf } from "../geometry.ts";
import type { DeclaredCell, Range, Word } from "../page.ts";
import { extentsOf, type FoundCell, rowCountOf, type Table, tableOf } from "./table.ts";

/** The tables that the source itself marks, where the page bears it out. */
export function declaredTablesOf(words: readonly Word[], angle: number): Table[] {
  const byCell = Map.groupBy(
    words.filter(({ cell }) => cell),
    ({ cell }) => cell as DeclaredCell,
  );
  return [...Map.groupBy(byCell, ([{ table }]) => table).values()].flatMap((entries) => {
    const cells: FoundCell[] = entries.map(([position, own]) => ({ ...position, words: own }));
    const count = cells.reduce((most, { column, columnSpan }) => Math.max(most, column + columnSpan), 0);
    if (cells.some((cell) => cell.words.some((word) => word.angle !== angle))) return [];
    const extents = extentsOf(cells, count);
    const taken = extents.filter((extent) => extent !== undefined);
    const follows = (order: Range[]): boolean =>
      order.every(({ left }, index) => left >= (order[index - 1]?.right ?? left));
    const isBackwards = follows(taken.toReversed());
    // Some writers leave out the empty cells, so that the others slip into the wrong columns.
    if (taken.length < 2 || rowCountOf({ cells }) < 2 || !(isBackwards || follows(taken))) return [];
    // Tags list a row's cells in the order of reading, and here columns count from the left.
    if (isBackwards) {
      for (const cell of cells) cell.column = count - cell.column - cell.columnSpan;
      extents.reverse();
    }
    let edge = extents.find(Boolean)?.left ?? 0;
    const columns = extents.map((extent): Range => {
      edge = extent?.right ?? edge;
      return extent ?? { left: edge, right: edge };
    });
    const table = tableOf(cells, columns);
    return words.some((word) => !word.cell && holds(table, centreOf(word), middleOf(word))) ? [] : table;
  });
}
