import type { Output } from "../output.ts";
import type { Attributes, Visitor } from "./xml.ts";

interface Cell {
  attributes: Attributes;
  column: number;
  /** Kept only to write it again, where a sheet says that the cell or its row repeats. */
  text: string;
}

interface Row {
  repeats: number;
  cells: Cell[];
  width: number;
}

/** A sheet's million empty rows are one element that repeats, so only filled cells are written out again. */
export function tables(output: Output): Visitor {
  const rows: Row[] = [];
  const open: Cell[] = [];
  const widthOf = ({ attributes }: Cell): number => Number(attributes["number-columns-repeated"]) || 1;
  const write = (cell: Cell, from: number): void => {
    for (let copy = from; copy < widthOf(cell); copy++) output.cell(cell.text, { column: cell.column + copy });
  };

  const startCell = (attributes: Attributes): "skip" | undefined => {
    const cell = { attributes, column: rows.at(-1)?.width ?? 0, text: "" };
    open.push(cell);
    // The text is a date as the author's country writes it, such as 01/02/24.
    cell.text = attributes["date-value"]?.replace("T00:00:00", "").replace("T", " ") ?? "";
    if (cell.text) output.text(cell.text);
    return cell.text ? "skip" : undefined;
  };
  const endCell = (): void => {
    const [row, cell] = [rows.at(-1), open.pop()];
    if (!row || !cell) return;
    output.endCell({ column: cell.column });
    row.width += widthOf(cell);
    if (!/[^\s\p{C}]/u.test(cell.text)) return;
    write(cell, 1);
    row.cells.push(cell);
  };
  const endRow = (): void => {
    const { repeats = 1, cells = [] } = rows.pop() ?? {};
    output.endRow();
    for (let copy = 1; copy < repeats && cells.length > 0; copy++) {
      for (const cell of cells) write(cell, 0);
      output.endRow();
    }
  };
  const keep = (text: string): void => {
    const cell = open.at(-1);
    if (cell) cell.text += text;
  };

  return {
    open: {
      table: () => output.startTable(),
      "table-row": (row) => rows.push({ repeats: Number(row["number-rows-repeated"]) || 1, cells: [], width: 0 }),
      "table-cell": startCell,
      "covered-table-cell": startCell,
    },
    close: {
      p: () => keep("\n"),
      s: () => keep(" "),
      "table-cell": endCell,
      "covered-table-cell": endCell,
      "table-row": endRow,
      table: () => output.endTable(),
    },
    text: (text, parents) => parents.includes("p") && keep(text),
  };
}
