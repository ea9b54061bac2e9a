import type { CellValue } from "../cells.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { writeMargins } from "../sheet-margins.ts";
import { columnOf, overlayOf } from "./overlay.ts";
import { cellTextOf, type SharedStrings, textOf, unescaped } from "./strings.ts";
import type { CellStyles } from "./styles.ts";

interface Workbook {
  styles: CellStyles;
  strings: SharedStrings;
}

export function writeSheet(part: Part, workbook: Workbook, output: Output): void {
  const { cells, margins } = overlayOf(part, workbook.styles, output);

  function writeCell(cell: XmlElement, row: number, column: number, isInHiddenRow: boolean): void {
    if (holdsPicture(cell)) {
      output.picture({ name: "", role: "figure" });
      output.endCell({ column });
      return;
    }
    const value = valueIn(cell, workbook, part);
    if (value === undefined || value === "") return;
    const link = /^HYPERLINK\("([^"]*)"\s*[,)]/i.exec(cell.child("f")?.text ?? "")?.[1];
    if (link) cells.link({ top: row, left: column }, link);
    cells.write(value, workbook.styles.get(cell.number("s") ?? 0), row, column, isInHiddenRow);
  }

  function writeRows(rows: Iterable<XmlElement>): void {
    let number = 0;
    output.startTable();
    for (const row of rows) {
      const step = Math.max((row.number("r") ?? 0) - number, 1);
      number += step;
      output.endRow(step);
      const isHidden = row.flag("hidden") || row.number("ht") === 0;
      let column = 0;
      for (const cell of row.all("c")) {
        column = columnOf(cell.get("r")) || column + 1;
        if (cell.nodes.length > 0) writeCell(cell, number, column, isHidden);
      }
    }
    output.endTable();
  }

  for (const element of part.xml().stream()) {
    if (element.name === "sheetData") {
      writeMargins(margins.headers, output);
      writeRows(element.stream());
      writeMargins(margins.footers, output);
      return;
    }
    for (const columns of element.name === "cols" ? element.children : []) {
      const isHidden = columns.flag("hidden") || columns.number("width") === 0;
      if (isHidden) cells.hiddenColumns.fill(1, columns.number("min") ?? 0, (columns.number("max") ?? 0) + 1);
    }
  }
}

/** Excel gives such a cell an error for older programs, and WPS a formula. */
function holdsPicture(cell: XmlElement): boolean {
  const type = cell.get("t");
  if (type === "e") return cell.get("vm") !== undefined && cell.child("v")?.text === "#VALUE!";
  return type === "str" && Boolean(cell.child("f")?.text.includes("DISPIMG("));
}

function valueIn(cell: XmlElement, { styles, strings }: Workbook, part: Part): CellValue | undefined {
  const [type = "n", value, inline] = [cell.get("t"), cell.child("v")?.text, cell.child("is")];
  // No formula is run. One that a program wrote without its result is shown as it stands.
  if (!inline && !value) return type !== "str" && cell.child("f")?.text ? `=${cell.child("f")?.text}` : undefined;
  if (!inline && type === "b") return value === "1";
  if (!inline && type === "n" && Number.isFinite(Number(value))) return Number(value);
  const text = inline ? cellTextOf(inline) : type === "s" ? strings.get(Number(value)) : unescaped(value ?? "");
  if (text === undefined) part.reportDamage();
  if (typeof text !== "object") return text;
  return text.all("r").map((run) => ({ text: textOf(run), look: run.child("rPr") && styles.lookOf(run.child("rPr")) }));
}
