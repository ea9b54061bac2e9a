// RTF and Word's old format have no columns, only rows whose cells end at given edges.
import type { Place } from "../../writer/model.ts";
import type { Output } from "./output.ts";

export interface EdgedCell {
  /** Its right edge, in twips. */
  edge?: number;
  continues?: Place["continues"];
  write(output: Output): void;
}

/** Edges that differ by less than this are one. */
const sameEdge = 30;

export function writeRows(rows: EdgedCell[][], output: Output): void {
  const columnAt = columnsByEdge(rows);
  output.startTable();
  for (const cells of rows) {
    let column = 0;
    for (const { edge, continues, write } of cells) {
      write(output);
      const end = Math.max((columnAt?.get(edge) ?? 0) + 1, column + 1);
      output.endCell({ column, columnSpan: end - column, continues });
      column = end;
    }
    output.endRow();
  }
  output.endTable();
}

/** Nothing where all rows have as many cells: those line up, however their widths differ. */
function columnsByEdge(rows: EdgedCell[][]): Map<number | undefined, number> | undefined {
  if (rows.every(({ length }) => length === rows[0]?.length)) return undefined;
  const edges = [...new Set(rows.flat().flatMap(({ edge }) => edge ?? []))].sort((a, b) => a - b);
  const tolerance = Math.min(sameEdge, (edges.at(-1) ?? 0) / 100);
  let column = -1;
  return new Map(edges.map((edge, at) => [edge, edge - (edges[at - 1] ?? -Infinity) > tolerance ? ++column : column]));
}
