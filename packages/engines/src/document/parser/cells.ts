// What Excel's old format and its new one share: how a sheet shows a cell.
import { black, type Colour, concealmentOf, white } from "../../writer/colour.ts";
import type { Place } from "../../writer/model.ts";
import { hidden, type Look, shown } from "./look.ts";
import { type NumberFormat, numberFormat, plainNumber, textFormat } from "./number-format.ts";
import type { Output } from "./output.ts";

/** Counted from 1, with both ends. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface CellStyle {
  look: Look;
  show: NumberFormat;
  showText(text: string): string;
  /** Its format shows nothing of any value. */
  hidesText: boolean;
}

/** A run's look replaces that of the cell's font. */
export type CellValue = number | boolean | string | { text: string; look?: Look }[];

export const columnCount = 2 ** 15;
/** With more, any cell is taken to lie in one. */
const maxPaintedRanges = 1000;
/** The old palette's first colours, which stand in it twice. */
const palette = [black, white, 0xff0000, 0x00ff00, 0x0000ff, 0xffff00, 0xff00ff, 0x00ffff];

export function usualColour(number: number): Colour | undefined {
  return number < 16 ? palette[number % 8] : undefined;
}

export function cellStyleOf(look: Look, format: { id: number; code?: string }, startsIn1904: boolean): CellStyle {
  const hasOwnColour = /\[(?:black|white|red|green|blue|yellow|magenta|cyan|color)/i.test(format.code ?? "");
  return {
    look: hasOwnColour ? { ...look, ink: undefined } : look,
    show: numberFormat(format.code, startsIn1904, format.id),
    showText: textFormat(format.code),
    hidesText: format.code === ";;;",
  };
}

/** No formula is run, so there is no telling which cells such a rule holds for. */
export function loseRule(output: Output): void {
  output.lose(
    "unreadContent",
    "Conditional formatting was not applied, so some cells may be struck out or show their numbers differently.",
  );
}

/** Writes a sheet's cells. A file says much of them only after all of them, which is to be told here first. */
export class Cells {
  readonly hiddenColumns = new Uint8Array(columnCount);
  /** Where a table's style or a rule may give other colours than a cell's own. */
  readonly painted: Range[] = [];
  readonly #merges = new Map<number, Place>();
  readonly #links = new Map<number, string | undefined>();
  readonly #output: Output;

  constructor(output: Output) {
    this.#output = output;
  }

  merge({ top, left, bottom, right }: Range): void {
    this.#merges.set(top * columnCount + left, { columnSpan: right - left + 1, rowSpan: bottom - top + 1 });
  }

  link({ top, left }: Pick<Range, "top" | "left">, address: string | undefined): void {
    this.#links.set(top * columnCount + left, address);
  }

  write(value: CellValue, style: CellStyle, row: number, column: number, isInHiddenRow: boolean): void {
    const text = textOf(value, style);
    const [spans, link] = [this.#merges.get(row * columnCount + column), this.#links.get(row * columnCount + column)];
    // Many a format leaves a zero blank, for tidiness. A merged cell shows in whichever of its rows and columns do.
    const isUnseen =
      style.hidesText ||
      (typeof value === "number" && value !== 0 && !text) ||
      (isInHiddenRow && (spans?.rowSpan ?? 1) === 1) ||
      (this.hiddenColumns[column] && (spans?.columnSpan ?? 1) === 1);
    const runs = Array.isArray(value)
      ? value
      : [{ text: text || (typeof value === "number" ? plainNumber(value) : "") }];
    const inlines = runs.map((run) => {
      const look: Look = { ...style.look, ...run.look, ...(isUnseen && hidden), link };
      if (concealmentOf(look.ink, look.ground) && this.#isPainted(row, column)) look.ground = undefined;
      return shown(run.text, look);
    });
    this.#output.cell(inlines, { ...spans, column });
  }

  #isPainted(row: number, column: number): boolean {
    const holds = ({ top, left, bottom, right }: Range): boolean =>
      row >= top && row <= bottom && column >= left && column <= right;
    return this.painted.length > maxPaintedRanges || this.painted.some(holds);
  }
}

function textOf(value: CellValue, { show, showText }: CellStyle): string {
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  return typeof value === "number" ? show(value) : typeof value === "string" ? showText(value) : "";
}
