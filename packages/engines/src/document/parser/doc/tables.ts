import type { EdgedCell } from "../edged-rows.ts";
import type { Look } from "../look.ts";
import { isOn, type Properties, shadingOf } from "./properties.ts";
import { cellEnd, type Paragraph } from "./text.ts";

const cellBytes = 20;
/** Later cells have their shadings elsewhere, so their ground is not known. */
const maxShadedCells = 22;

/** 1 in a table, and more in a table's tables. */
export function tableDepthOf({ properties: { tableDepth, isInTable } }: Paragraph): number {
  return tableDepth?.readInt32LE() ?? Number(isOn(isInTable));
}

/** A row ends in a paragraph of its own, which describes its cells. */
export function rowsOf(
  paragraphs: Paragraph[],
  depth: number,
  writeCell: (content: Paragraph[], look: Look) => void,
): EdgedCell[][] {
  const rows: EdgedCell[][] = [];
  let cells: Paragraph[][] = [[]];
  const endRow = (row: Properties): void => {
    const filled = cells.filter(({ length }) => length > 0);
    rows.push(
      filled.map((content, at) => ({ ...placeOf(row, at), write: () => writeCell(content, groundOf(row, at)) })),
    );
    cells = [[]];
  };
  for (const paragraph of paragraphs) {
    const { properties, runs } = paragraph;
    const isOwn = tableDepthOf(paragraph) === depth;
    if (isOwn && isOn(depth > 1 ? properties.endsInnerRow : properties.endsRow)) endRow(properties);
    else {
      cells.at(-1)?.push(paragraph);
      if (isOwn && (depth > 1 ? isOn(properties.endsInnerCell) : runs.at(-1)?.text === cellEnd)) cells.push([]);
    }
  }
  if (cells[0]?.length) endRow({});
  return rows;
}

function placeOf({ cells }: Properties, at: number): Omit<EdgedCell, "write"> {
  const count = cells?.[0] ?? 0;
  if (!cells || at >= count) return {};
  const merges = cells[3 + 2 * count + cellBytes * at] ?? 0;
  const continues = (merges & 0x60) === 0x20 ? "above" : merges & 0x2 ? "left" : undefined;
  return { edge: cells.readInt16LE(3 + 2 * at), continues };
}

function groundOf({ cellShadings, oldCellShadings }: Properties, at: number): Look {
  if (at >= maxShadedCells) return { ground: undefined };
  return shadingOf(cellShadings?.subarray(10 * at, 10 * at + 10), oldCellShadings?.subarray(2 * at, 2 * at + 2));
}
