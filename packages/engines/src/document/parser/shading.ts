// A schedule or a chart of states may say all that it does by the shading of empty cells.
import { white } from "../../writer/colour.ts";
import { asideLook, type Look, shown } from "./look.ts";
import type { Output } from "./output.ts";

export interface ShadedCell {
  column: number;
  columnSpan?: number;
  isEmpty: boolean;
  /** From `shadeOf`, or another name for its own fill. A table's style only gives bands and heads. */
  shade?: string;
}

const maxColumns = 1000;

/** Nothing for white. */
export function shadeOf(colour: number | undefined): string | undefined {
  return colour === undefined || colour === white
    ? undefined
    : `#${colour.toString(16).toUpperCase().padStart(6, "0")}`;
}

/** Follows one table row by row, since a long one is never held whole. */
export class Shading {
  readonly #output: Output;
  /** Columns with no text above only keep others apart. */
  readonly #headed = new Set<number>();
  /** The shades of the columns that have been set off from their neighbours from the head down. */
  readonly #bands = new Map<number, string | undefined>();
  /** Those that were left unmarked, when they could still have been a form's boxes. */
  readonly #passed = new Set<string | undefined>();
  #isContent = false;
  #marked = new Map<number, string | undefined>();

  constructor(output: Output) {
    this.#output = output;
  }

  /** Takes a row's cells, without those that a merge covers. */
  startRow(cells: readonly ShadedCell[]): void {
    for (const { column, shade } of cells) if (this.#bands.get(column) !== shade) this.#bands.delete(column);
    const empty = cells.filter(({ column, isEmpty }) => isEmpty && column > 0 && this.#headed.has(column));
    const free = empty.filter(({ column }) => !this.#bands.has(column));
    const filled = cells.filter(({ isEmpty }) => !isEmpty);
    const differs = free.some(({ shade }) => shade !== free[0]?.shade);
    // A band across the table starts at its label. So may a bar in its task's colour, but that ends sooner.
    const [first] = cells;
    const rowShade = first?.column === 0 && (!differs || cells.every(({ shade }) => shade)) ? first.shade : undefined;
    const shaded = free.filter(({ shade }) => shade && shade !== rowShade);
    const grounds = new Set(filled.map(({ shade }) => shade));
    this.#isContent ||= differs;
    this.#marked = new Map(this.#isContent ? shaded.map(({ column, shade }) => [column, shade]) : []);
    if (!this.#isContent) for (const { shade } of shaded) if (!grounds.has(shade)) this.#passed.add(shade);
    if (this.#passed.size > (this.#isContent ? 0 : 1))
      this.#output.lose(
        "unreadContent",
        "The shading of some empty cells in a table may have a meaning, and is not shown.",
      );
    if (filled.length > 1) this.#learnFrom(filled);
  }

  /** Writes the shade of the row's cell in a column, if it says something. */
  write(column: number, look: Look): void {
    const shade = this.#marked.get(column);
    if (shade) this.#output.add([shown(`shaded ${shade}`, asideLook("Picture", look))]);
  }

  #learnFrom(filled: readonly ShadedCell[]): void {
    const hasBands = this.#headed.size === 0 && filled.some(({ column, shade }) => column > 0 && !shade);
    for (const { column, columnSpan = 1, shade } of filled) {
      for (let at = column; at < Math.min(column + columnSpan, maxColumns); at++) {
        this.#headed.add(at);
        if (hasBands && shade) this.#bands.set(at, shade);
      }
    }
  }
}
