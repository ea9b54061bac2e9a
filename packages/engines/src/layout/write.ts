import type { Writer } from "../writer/writer.ts";
import type { Block } from "./page.ts";

export function writeBlock(block: Block, writer: Writer): void {
  if (block.type === "figure") writer.picture(block.picture);
  else if (block.type === "table") writeTable(block, writer);
  else {
    if (block.type === "heading") writer.heading(block.level);
    if (block.type === "item") writer.item(block.depth, block.marker);
    writer.add(block.runs);
    writer.endParagraph({ isLast: true });
  }
}

function writeTable({ cells, keptColumns }: Block & { type: "table" }, writer: Writer): void {
  writer.startTable({ keptColumns });
  let current = cells[0]?.row ?? 0;
  for (const { runs, row, column, rowSpan, columnSpan } of cells) {
    if (row > current) writer.endRow(row - current);
    current = row;
    writer.cell(runs, { column, rowSpan, columnSpan });
  }
  writer.endTable();
}
