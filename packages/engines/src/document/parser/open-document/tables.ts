import { loseRule } from "../cells.ts";
import { hidden, type Look, shown } from "../look.ts";
import { withMinus } from "../number-format.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import { type ShadedCell, Shading, shadeOf } from "../shading.ts";
import { dateIn } from "./dates.ts";
import type { Styles } from "./styles.ts";

interface Host {
  styles: Styles;
  output: Output;
  write(blocks: Iterable<XmlElement>, look: Look): void;
}

interface Column {
  isHidden: boolean;
  cellStyle?: string;
}

const maxColumns = 16_384;
/** Only a sheet has more. */
const maxShadedColumns = 256;

/** A sheet's million empty rows are one element that repeats, so only what gives text is written again. */
export function writeTable(table: XmlElement, host: Host, given: Look, { isSheet = false } = {}): void {
  // A slide's table may take its colours from a template.
  const outer = table.get("template-name") ? { ...given, ground: undefined } : given;
  const { styles, output } = host;
  const columns: Column[] = [];
  const usedStyles = new Set<string | undefined>();
  /** Pictures and charts, which lie over a sheet and follow it. */
  const shapes: XmlElement[] = [];
  // A sheet is often painted far past its values.
  const shading = isSheet ? undefined : new Shading(output);

  function repeated(count: number, write: (copy: number) => void): number {
    for (let copy = 0; copy < count; copy++) {
      const before = output.takenChars;
      write(copy);
      if (output.takenChars === before) return copy + 1;
    }
    return count;
  }

  function writeCell(cell: XmlElement, row: XmlElement, column: number): void {
    const [columnSpan = 1, rowSpan = 1] = [cell.number("number-columns-spanned"), cell.number("number-rows-spanned")];
    const style = cell.get("style-name") ?? row.get("default-cell-style-name") ?? columns[column]?.cellStyle;
    const isUnseen = (isHidden(row) && rowSpan === 1) || (columns[column]?.isHidden && columnSpan === 1);
    const look = {
      ...outer,
      ...styles.lookOf("table-row", row.get("style-name")),
      ...styles.lookOf("table-cell", style),
      ...(isUnseen && hidden),
    };
    if (cell.nodes.length > 0 && !usedStyles.has(style)) {
      usedStyles.add(style);
      if (styles.hasTextRule(style)) loseRule(output);
    }
    const value = trueValueOf(cell, style, styles);
    if (value) output.paragraph([shown(value.text, value.isHidden ? { ...look, ...hidden } : look)]);
    const {
      note = [],
      text = [],
      shape = [],
    } = Object.groupBy(cell.children, ({ name }) =>
      name === "annotation" ? "note" : /^(?:frame|g|custom-shape)$/.test(name) ? "shape" : "text",
    );
    host.write(value ? note : [...text, ...note], look);
    shading?.write(column, look);
    shapes.push(...shape);
    output.endCell({ column, columnSpan, rowSpan });
  }

  function writeRow(row: XmlElement): void {
    shading?.startRow(shadedCellsOf(row, styles));
    let column = 0;
    for (const cell of row.children) {
      const count = countOf(cell, "number-columns-repeated");
      if (cell.name === "table-cell") repeated(count, (copy) => writeCell(cell, row, column + copy));
      if (cell.name.endsWith("table-cell")) column += count;
    }
    output.endRow();
  }

  function writeParts(group: XmlElement): void {
    for (const part of group.stream()) {
      if (part.name === "table-row") {
        const count = countOf(part, "number-rows-repeated");
        output.endRow(count - repeated(count, () => writeRow(part)));
      } else if (part.name === "table-column") {
        const column = { isHidden: isHidden(part), cellStyle: part.get("default-cell-style-name") };
        const end = Math.min(columns.length + countOf(part, "number-columns-repeated"), maxColumns);
        while (columns.length < end) columns.push(column);
      } else if (part.name === "shapes") shapes.push(...part.children);
      else if (part.name.startsWith("table-")) writeParts(part);
    }
  }

  output.startTable();
  writeParts(table);
  output.endTable();
  host.write(shapes, { concealment: outer.concealment });
}

function shadedCellsOf(row: XmlElement, styles: Styles): ShadedCell[] {
  const cells: ShadedCell[] = [];
  let column = 0;
  for (const cell of row.children.filter(({ name }) => name.endsWith("table-cell"))) {
    const look = styles.lookOf("table-cell", cell.get("style-name") ?? row.get("default-cell-style-name"));
    const isEmpty = cell.children.every((block) => block.name === "p" && !block.text.trim() && !block.find("frame"));
    const own = { columnSpan: cell.number("number-columns-spanned"), isEmpty, shade: shadeOf(look?.ground) };
    const end = Math.min(column + countOf(cell, "number-columns-repeated"), maxShadedColumns);
    for (; column < end; column++) if (cell.name === "table-cell") cells.push({ ...own, column });
  }
  return cells;
}

function countOf(element: XmlElement, name: string): number {
  return Math.max(Math.floor(element.number(name) ?? 1), 1);
}

function isHidden(line: XmlElement): boolean {
  return (line.get("visibility") ?? "visible") !== "visible";
}

/** Where the text that a cell shows would mislead, or there is none. */
function trueValueOf(
  cell: XmlElement,
  style: string | undefined,
  styles: Styles,
): { text: string; isHidden?: boolean } | undefined {
  // The text is a date as the author's country writes it, such as 01/02/24.
  const date = cell.get("date-value");
  const iso = date && dateIn(date, style, styles);
  if (iso) return { text: iso };
  const value = date ?? cell.get("value") ?? cell.get("boolean-value") ?? cell.get("string-value");
  if (!value) return undefined;
  const paragraph = cell.child("p");
  const text = paragraph?.text.trim();
  if (!text) return { text: value, isHidden: paragraph !== undefined && value !== "0" };
  return Number(value) < 0 && withMinus(text) !== text ? { text: withMinus(text) } : undefined;
}
