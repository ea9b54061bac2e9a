import { concealmentOf } from "../../../writer/colour.ts";
import type { Inline } from "../../../writer/model.ts";
import { hidden, type Look, shown } from "../look.ts";
import { plainNumber } from "../number-format.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import { columnOf, Overlay } from "./overlay.ts";
import { type CellText, cellTextOf, type SharedStrings, textOf, unescaped } from "./strings.ts";
import type { CellStyle, CellStyles } from "./styles.ts";

interface Workbook {
  styles: CellStyles;
  strings: SharedStrings;
}

const lastColumn = 16_384;

export function writeSheet(part: Part, workbook: Workbook, output: Output): void {
  const overlay = new Overlay(part);
  const hiddenColumns = new Uint8Array(lastColumn + 1);

  function writeCell(cell: XmlElement, row: number, column: number, isInHiddenRow: boolean): void {
    if (holdsPicture(cell)) {
      output.picture({ name: "", role: "figure" });
      output.endCell({ column });
      return;
    }
    const style = workbook.styles.get(cell.number("s") ?? 0);
    const { text, isHidden } = contentOf(cell, style, workbook.strings, part);
    if (!text) return;
    const spans = overlay.spansAt(row, column);
    const link = overlay.linkAt(row, column) ?? /^HYPERLINK\("([^"]*)"\s*[,)]/i.exec(cell.child("f")?.text ?? "")?.[1];
    // A merged cell shows in whichever of its rows and columns do.
    const isUnseen =
      isHidden ||
      (isInHiddenRow && (spans?.rowSpan ?? 1) === 1) ||
      (hiddenColumns[column] && (spans?.columnSpan ?? 1) === 1);
    const inline = (words: string, font?: XmlElement): Inline => {
      const look: Look = { ...style.look, ...(font && workbook.styles.lookOf(font)), ...(isUnseen && hidden), link };
      if (concealmentOf(look.ink, look.ground) && overlay.isPainted(row, column)) look.ground = undefined;
      return shown(words, look);
    };
    const inlines =
      typeof text === "string" ? [inline(text)] : text.all("r").map((run) => inline(textOf(run), run.child("rPr")));
    output.cell(inlines, { ...spans, column });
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
      writeRows(element.stream());
      return;
    }
    for (const columns of element.name === "cols" ? element.children : []) {
      const isHidden = columns.flag("hidden") || columns.number("width") === 0;
      if (isHidden) hiddenColumns.fill(1, columns.number("min") ?? 0, (columns.number("max") ?? 0) + 1);
    }
  }
}

/** Excel gives such a cell an error for older programs, and WPS a formula. */
function holdsPicture(cell: XmlElement): boolean {
  const type = cell.get("t");
  if (type === "e") return cell.get("vm") !== undefined && cell.child("v")?.text === "#VALUE!";
  return type === "str" && Boolean(cell.child("f")?.text.includes("DISPIMG("));
}

function contentOf(
  cell: XmlElement,
  { show, hidesText }: CellStyle,
  strings: SharedStrings,
  part: Part,
): { text?: CellText; isHidden?: boolean } {
  const [type = "n", value, inline] = [cell.get("t"), cell.child("v")?.text, cell.child("is")];
  if (inline) return { text: cellTextOf(inline), isHidden: hidesText };
  // No formula is run. One that a program wrote without its result is shown as it stands.
  if (!value) return { text: type !== "str" && cell.child("f")?.text ? `=${cell.child("f")?.text}` : undefined };
  if (type === "b") return { text: value === "1" ? "TRUE" : "FALSE", isHidden: hidesText };
  if (type === "n" && Number.isFinite(Number(value))) {
    const text = show(Number(value));
    // Many a format leaves a zero blank, for tidiness.
    return text ? { text } : { text: plainNumber(Number(value)), isHidden: hidesText || Number(value) !== 0 };
  }
  const text = type === "s" ? strings.get(Number(value)) : unescaped(value);
  if (text === undefined) part.reportDamage();
  return { text, isHidden: hidesText };
}
