import type { Place } from "../../../writer/model.ts";
import { hidden, inserted, type Look, struck } from "../look.ts";
import type { Output } from "../output.ts";
import type { XmlElement } from "../package/element.ts";
import { type ShadedCell, Shading, shadeOf } from "../shading.ts";
import { lookOf, type Styles, shadingOf } from "./styles.ts";

/** The parts of a table that a style sets apart, by their bits in `tblLook`. The bands' bits turn them off. */
const lookBits = {
  firstRow: 0x20,
  lastRow: 0x40,
  firstColumn: 0x80,
  lastColumn: 0x100,
  noHBand: 0x200,
  noVBand: 0x400,
};
const usualBits = 0x4a0;

const changes = new Map(Object.entries({ ins: inserted, cellIns: inserted, del: struck, cellDel: struck, hidden }));

export function writeTable(
  table: XmlElement,
  { styles, output }: { styles: Styles; output: Output },
  outer: Look,
  writeCell: (cell: XmlElement, look: Look) => void,
): void {
  let style = new TableStyle(undefined, styles);
  let index = 0;
  const shading = new Shading(output);
  output.startTable();
  for (const [row, isLast] of withEnd(inside(table, "tblPr", "tr"))) {
    if (row.name === "tblPr") {
      style = new TableStyle(row, styles);
      continue;
    }
    const rowProperties = row.child("trPr");
    const cells = placed(inside(row, "tc"), rowProperties?.child("gridBefore")?.number("val"));
    shading.startRow(cells.filter(({ continues }) => !continues));
    for (const [at, { cell, column, columnSpan, continues }] of cells.entries()) {
      const own = cell.child("tcPr");
      const styled = style.lookAt(index, at, isLast, at === cells.length - 1);
      const look = {
        ...outer,
        ...styled,
        ...shadingOf(row.child("tblPrEx")),
        ...shadingOf(own),
        ...changeIn(rowProperties),
        ...changeIn(own),
      };
      writeCell(cell, look);
      shading.write(column, look);
      output.endCell({ column, columnSpan, continues });
    }
    output.endRow();
    index++;
  }
  output.endTable();
}

function placed(cells: Iterable<XmlElement>, first = 0): (Place & ShadedCell & { cell: XmlElement })[] {
  let next = first;
  return [...cells].map((cell) => {
    const own = cell.child("tcPr");
    const [column, columnSpan] = [next, Math.max(own?.child("gridSpan")?.number("val") ?? 1, 1)];
    next += columnSpan;
    const look = shadingOf(own);
    const shade = "ground" in look && look.ground === undefined ? "with a pattern" : shadeOf(look.ground);
    return { cell, column, columnSpan, continues: mergeOf(own), shade, isEmpty: cell.children.every(isBlank) };
  });
}

function isBlank(block: XmlElement): boolean {
  if (block.name !== "p") return block.name === "tcPr" || block.name.startsWith("bookmark");
  return !block.text.trim() && !["drawing", "pict", "object", "sym"].some((name) => block.find(name));
}

class TableStyle {
  /** By the part of the table, with the whole table's under `undefined`. */
  readonly #looks = new Map<string | undefined, Look>();
  readonly #has: (part: keyof typeof lookBits) => boolean;

  constructor(properties: XmlElement | undefined, styles: Styles) {
    const id = properties?.child("tblStyle")?.get("val");
    const chain = id ? styles.get(id).chain : [];
    for (const style of chain.flatMap((whole) => [whole, ...whole.all("tblStylePr")])) {
      const part = style.name === "style" ? undefined : style.get("type");
      const own = {
        ...shadingOf(style.child("tblPr")),
        ...shadingOf(style.child("tcPr")),
        ...lookOf(style.child("rPr")),
      };
      this.#looks.set(part, { ...this.#looks.get(part), ...own });
    }
    this.#looks.set(undefined, { ...this.#looks.get(undefined), ...shadingOf(properties) });
    const wanted = properties?.child("tblLook");
    const bits = wanted ? Number.parseInt(wanted.get("val") ?? "0", 16) : usualBits;
    this.#has = (part) => wanted?.flag(part) ?? (bits & lookBits[part]) !== 0;
  }

  lookAt(row: number, column: number, isLastRow: boolean, isLastColumn: boolean): Look | undefined {
    if (this.#looks.size === 1) return this.#looks.get(undefined);
    const has = this.#has;
    const band = (index: number, skipsFirst: boolean): number => 1 + (Math.abs(index - Number(skipsFirst)) % 2);
    const across = row === 0 && has("firstRow") ? "first" : isLastRow && has("lastRow") ? "last" : undefined;
    const down = column === 0 && has("firstColumn") ? "first" : isLastColumn && has("lastColumn") ? "last" : undefined;
    const parts = [
      !has("noVBand") && !down && `band${band(column, has("firstColumn"))}Vert`,
      !has("noHBand") && !across && `band${band(row, has("firstRow"))}Horz`,
      down && `${down}Col`,
      across && `${across}Row`,
      across && down && `${across === "first" ? "n" : "s"}${down === "first" ? "w" : "e"}Cell`,
    ];
    return Object.assign({}, this.#looks.get(undefined), ...parts.map((part) => part && this.#looks.get(part)));
  }
}

/** Rows and cells may stand in controls and other wrappers. */
function* inside(element: XmlElement, ...names: string[]): Generator<XmlElement> {
  for (const child of element.stream()) {
    if (names.includes(child.name)) yield child;
    else if (/^(?:sdt|sdtContent|customXml)$/.test(child.name)) yield* inside(child, ...names);
  }
}

/** Each with whether it is the last. */
function* withEnd<Item>(items: Iterable<Item>): Generator<[Item, boolean]> {
  let held: Item | undefined;
  for (const item of items) {
    if (held) yield [held, false];
    held = item;
  }
  if (held) yield [held, true];
}

function changeIn(properties: XmlElement | undefined): Look | undefined {
  return Object.assign(
    {},
    ...(properties?.children ?? []).map((child) => child.flag("val") !== false && changes.get(child.name)),
  );
}

function mergeOf(properties: XmlElement | undefined): Place["continues"] {
  const continues = (name: string): boolean =>
    properties?.all(name).some((merge) => merge.get("val") !== "restart") ?? false;
  return continues("vMerge") ? "above" : continues("hMerge") ? "left" : undefined;
}
