import type { Place } from "../../../writer/model.ts";
import { withAnchor } from "../fields.ts";
import type { XmlElement } from "../package/element.ts";
import type { Part } from "../package/part.ts";

/** Counted from 1, with both ends. */
interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

const columnCount = 2 ** 15;
const rowCount = 2 ** 20;
/** With more, any cell is taken to lie in one. */
const maxPaintedRanges = 1000;

/** What a sheet says of its cells only after all of them. It is read first, so that the cells can stream. */
export class Overlay {
  readonly #merges = new Map<number, Place>();
  readonly #links = new Map<number, string | undefined>();
  /** Where a table's style or a rule may give other colours than a cell's own. */
  readonly #painted: Range[] = [];

  constructor(sheet: Part) {
    for (const element of sheet.parse(afterCells(sheet)).stream()) this.#take(element, sheet);
    for (const table of sheet.related("table")) this.#painted.push(rangeOf(table.xml().get("ref")));
  }

  /** Of a cell that is the first of a merged range. */
  spansAt(row: number, column: number): Place | undefined {
    return this.#merges.get(row * columnCount + column);
  }

  linkAt(row: number, column: number): string | undefined {
    return this.#links.get(row * columnCount + column);
  }

  isPainted(row: number, column: number): boolean {
    const holds = ({ top, left, bottom, right }: Range): boolean =>
      row >= top && row <= bottom && column >= left && column <= right;
    return this.#painted.length > maxPaintedRanges || this.#painted.some(holds);
  }

  #take(element: XmlElement, sheet: Part): void {
    const { top, left, bottom, right } = rangeOf(element.get("ref"));
    const first = top * columnCount + left;
    if (element.name === "mergeCell")
      this.#merges.set(first, { columnSpan: right - left + 1, rowSpan: bottom - top + 1 });
    else if (element.name === "hyperlink")
      this.#links.set(first, withAnchor(sheet.address(element.get("id")), element.get("location")));
    else if (element.name === "picture") this.#painted.push(rangeOf("A:XFD"));
    else if (element.name === "conditionalFormatting" || element.name === "sqref") {
      for (const range of (element.get("sqref") ?? element.find("sqref")?.text ?? "").split(" "))
        this.#painted.push(rangeOf(range));
    } else for (const child of element.stream()) this.#take(child, sheet);
  }
}

/** The sheet's XML without its cells, which are passed over unparsed. */
function* afterCells(sheet: Part): Generator<string> {
  let isPast = false;
  yield "<rest>";
  for (const piece of sheet.pieces({ isCounted: false })) {
    const end: RegExpExecArray | null =
      isPast || !piece.includes("sheetData>") ? null : /<\/(?:[\w.-]+:)?sheetData>/.exec(piece);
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
