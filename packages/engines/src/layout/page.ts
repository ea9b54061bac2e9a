// What the layout is given, and what it finds. Any unit of length will do, and `y` grows downwards.
import type { Marks, Picture } from "../writer/model.ts";

export interface Range {
  left: number;
  right: number;
}

export interface Box extends Range {
  top: number;
  bottom: number;
}

/** A word, or a part of one that looks alike throughout. It is measured on the page as turned for it to be upright. */
export interface Word extends Range {
  /** In the order of reading, also in a script that runs from right to left. */
  text: string;
  baseline: number;
  /** Of its type: about the height from its descenders to its capitals. */
  size: number;
  /** The direction that it runs in, in whole degrees clockwise. Vertical writing has 90. */
  angle: number;
  /** Counts up as the source gives its words, which is a hint at how they are read. */
  order: number;
  /** The source has a space before it. Otherwise the gap decides. */
  isSpaced?: boolean;
  /** It was read from pixels, so it is a whole word, and its measures are rough. */
  isScanned?: boolean;
  isBold?: boolean;
  isRed?: boolean;
  marks?: Marks;
  /** Where the source itself says that it is in a table. */
  cell?: DeclaredCell;
}

export interface Position {
  row: number;
  column: number;
  rowSpan: number;
  columnSpan: number;
}

export interface DeclaredCell extends Position {
  /** Tells a page's tables apart. */
  table: number;
}

export interface Fill extends Box {
  colour: number;
}

export interface Figure extends Box {
  picture: Picture;
}

export interface Page {
  words: Word[];
  /** Level and upright lines, each as the thin box that it covers. */
  rules?: Box[];
  /** Shaded rectangles, in the order of their painting. */
  fills?: Fill[];
  /** The bounds of curves and slanted lines, which tell a chart from a table. */
  drawings?: Box[];
  figures?: Figure[];
}

export interface Run {
  text: string;
  marks?: Marks;
}

interface Cell extends Position {
  runs: Run[];
}

type TextBlock =
  | { type: "paragraph"; runs: Run[] }
  | { type: "heading"; runs: Run[]; level: number }
  | { type: "item"; runs: Run[]; depth: number; marker?: string }
  /** Only its filled cells, row by row. With `hasRedSigns`, a minus was put before amounts for being red. */
  | { type: "table"; cells: Cell[]; keptColumns: number; hasRedSigns: boolean };

/** `words` are those that it was made of. */
export type Block = (TextBlock & { words: Word[] }) | { type: "figure"; picture: Picture };
