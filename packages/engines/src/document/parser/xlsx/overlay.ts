import { Cells, columnCount, loseRule, type Range } from "../cells.ts";
import { withAnchor } from "../fields.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";
import type { Margins } from "../sheet-margins.ts";
import { unescaped } from "./strings.ts";
import type { CellStyles } from "./styles.ts";

const rowCount = 2 ** 20;

/** Reads first what a sheet says only after all its cells, so that those can stream. */
export function overlayOf(sheet: Part, styles: CellStyles, output: Output): { cells: Cells; margins: Margins } {
  const cells = new Cells(output);
  let margins: Margins = { headers: [], footers: [] };
  function take(element: XmlElement): void {
    const { name } = element;
    if (name === "mergeCell") cells.merge(rangeOf(element.get("ref")));
    else if (name === "hyperlink")
      cells.link(rangeOf(element.get("ref")), withAnchor(sheet.address(element.get("id")), element.get("location")));
    else if (name === "headerFooter") margins = marginsIn(element);
    else if (name === "picture") cells.painted.push(rangeOf("A:XFD"));
    else if (name === "conditionalFormatting" || name === "sqref") {
      for (const range of (element.get("sqref") ?? element.find("sqref")?.text ?? "").split(" "))
        cells.painted.push(rangeOf(range));
      if (element.all("cfRule").some((rule) => styles.changesText(rule))) loseRule(output);
    } else if (name !== "customSheetViews") for (const child of element.stream()) take(child);
  }
  for (const element of sheet.parse(afterCells(sheet)).stream()) take(element);
  for (const table of sheet.related("table")) cells.painted.push(rangeOf(table.xml().get("ref")));
  return { cells, margins };
}

function marginsIn(element: XmlElement): Margins {
  const pages = ["odd", element.flag("differentOddEven") && "even", element.flag("differentFirst") && "first"];
  const all = (name: string): string[] =>
    pages.flatMap((page) => (page ? unescaped(element.child(page + name)?.text ?? "") : []));
  return { headers: all("Header"), footers: all("Footer") };
}

/** The sheet's XML without its cells, which are passed over unparsed. */
function* afterCells(sheet: Part): Generator<string> {
  let isPast = false;
  yield "<rest>";
  for (const piece of sheet.pieces({ isCounted: false })) {
    const end: RegExpExecArray | null =
      isPast || !piece.includes("sheetData")
        ? null
        : /<\/(?:[\w.-]+:)?sheetData>|<(?:[\w.-]+:)?sheetData\s*\/>/.exec(piece);
    isPast ||= end !== null;
    if (isPast) yield piece.slice(end ? end.index + end[0].length : 0).replace(/<\/(?:[\w.-]+:)?\w*sheet>/, "");
  }
  yield "</rest>";
}

/** `A1`, `B2:D9`, `A:C` or `2:5`. */
function rangeOf(reference = ""): Range {
  const [from = "", to = from] = reference.replaceAll("$", "").split(":");
  const rowOf = (cell: string): number => Number(cell.replace(/^\D*/, ""));
  return {
    top: rowOf(from) || 1,
    left: columnOf(from) || 1,
    bottom: rowOf(to) || rowCount,
    right: columnOf(to) || columnCount,
  };
}

/** 28 for `AB7`. */
export function columnOf(reference = ""): number {
  let column = 0;
  for (let at = 0; at < 3 && reference.charCodeAt(at) > 64; at++)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return column;
}
