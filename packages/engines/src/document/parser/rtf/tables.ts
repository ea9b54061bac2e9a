import { type Colour, white } from "../../../writer/colour.ts";
import type { Place } from "../../../writer/model.ts";
import { Full } from "../../../writer/writer.ts";
import { type EdgedCell, writeRows } from "../edged-rows.ts";
import type { Output } from "../output.ts";

/** Something that is to be written, once its place is known. */
type Step = (output: Output) => void;

interface Definition {
  /** Its right edge, in twips. */
  edge?: number;
  continues?: Place["continues"];
  ground?: Colour | "unknown";
}

interface Row {
  cells: Step[][];
  definitions: Definition[];
}

/**
 * RTF has no table, only rows whose cells end at given edges. Which columns a cell covers is known once all the rows
 * are, so they are held until then.
 */
export class Tables {
  readonly #output: Output;
  /** A table, and the one that is open in its cell. */
  readonly #open: { rows: Row[]; cells: Step[][]; steps: Step[] }[] = [];
  #definitions: Definition[] = [];
  #outerDefinitions: Definition[] = [];
  #next: Definition = {};
  #heldChars = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  /** Of the open cell, or else of the page. */
  get ground(): Colour | undefined {
    const [table, inner] = this.#open;
    const ground =
      table && (inner ? "unknown" : (this.#definitions[table.cells.length] ?? { ground: "unknown" }).ground);
    return ground === "unknown" ? undefined : (ground ?? white);
  }

  /** Opens and ends tables until there are this many. */
  enter(depth = 0): void {
    while (this.#open.length < Math.min(depth, 2)) {
      this.#open.push({ rows: [], cells: [], steps: [] });
      this.#outerDefinitions = this.#definitions;
    }
    while (this.#open.length > Math.max(depth, 0)) {
      this.endRow();
      const rows = this.#open.pop()?.rows ?? [];
      if (this.#open.length > 0) this.#definitions = this.#outerDefinitions;
      else this.#heldChars = 0;
      this.write((output) => writeRows(rows.map(cellsOf), output));
    }
  }

  write(step: Step, chars = 0): void {
    const table = this.#open.at(-1);
    if (!table) {
      step(this.#output);
      return;
    }
    table.steps.push(step);
    this.#heldChars += chars;
    if (this.#heldChars <= 2 * this.#output.maxChars) return;
    this.enter(0);
    throw new Full();
  }

  endCell(): void {
    const table = this.#open.at(-1);
    table?.cells.push(table.steps.splice(0));
  }

  endRow(): void {
    const table = this.#open.at(-1);
    if (table?.steps.length) this.endCell();
    if (table?.cells.length) table.rows.push({ cells: table.cells.splice(0), definitions: this.#definitions });
  }

  /** Takes a word of a row's definition. */
  define(word: string, value: number | undefined, colours: (Colour | undefined)[]): void {
    if (word === "trowd") [this.#definitions, this.#next] = [[], {}];
    else if (word === "clmrg" || word === "clvmrg")
      this.#next.continues = word === "clvmrg" ? "above" : (this.#next.continues ?? "left");
    else if (word === "clcbpat") this.#next.ground ??= value ? colours[value] : undefined;
    else if (word === "clshdng" && value) this.#next.ground = "unknown";
    else if (word === "cellx") {
      this.#definitions.push({ ...this.#next, edge: value });
      this.#next = {};
    }
  }
}

function cellsOf({ cells, definitions }: Row): EdgedCell[] {
  return cells.map((steps, at) => ({
    ...definitions[at],
    write(output) {
      for (const step of steps) step(output);
    },
  }));
}
