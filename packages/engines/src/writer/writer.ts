import type { Block } from "./block.ts";
import { clean, leftOut, withoutEncodedFiles } from "./clean.ts";
import { fenceFor } from "./escape.ts";
import { Flow } from "./flow.ts";
import { inlineMarkdown } from "./inline.ts";
import type { Content, Inline, Marks, Picture, Place, PlacedPicture } from "./model.ts";
import { Table } from "./table.ts";

/** Thrown through a parser to stop it, once the text is longer than is wanted. */
export class Full extends Error {}

type Role = { type: "heading"; level: number; marker: string } | { type: "item"; depth: number; marker: string };

/** The line ends after the last block, which are no part of the text. */
const closingChars = 2;
/** Each line bears the sign of every quotation that it is in. */
const maxQuoteDepth = 32;

/** Turns what a parser meets, in the order that it meets it, into Markdown. Only an open table is held back. */
export class Writer {
  readonly maxChars: number;
  /** Whether a file that was encoded in the text has been left out. */
  hasLeftOut = false;
  readonly #emit: (piece: string | PlacedPicture) => void;
  readonly #flow: Flow;
  readonly #tables: Table[] = [];
  #inlines: Inline[] = [];
  /** Those in the middle of the open paragraph, which follow it. */
  #pictures: Picture[] = [];
  #role?: Role;
  #openQuotes = 0;
  #writtenChars = 0;
  /** Those in open tables too. */
  #takenChars = 0;

  constructor(emit: (piece: string | PlacedPicture) => void, maxChars = Infinity) {
    this.#emit = emit;
    this.#flow = new Flow((text) => this.#send(text), emit);
    this.maxChars = maxChars;
  }

  /** Grows with each block that has text. */
  get takenChars(): number {
    return this.#takenChars;
  }

  /** Adds to the open paragraph. A line break in it is kept. */
  text(text: string, marks?: Marks): void {
    const last = this.#inlines.at(-1);
    if (last && "text" in last && last.marks === marks) this.#inlines.splice(-1, 1, { text: last.text + text, marks });
    else if (text) this.#inlines.push({ text, marks });
  }

  add(content: Content): void {
    if (typeof content === "string") this.text(content);
    else for (const inline of content) this.#inlines.push(inline);
  }

  /** Makes the open paragraph a heading. */
  heading(level: number, marker = ""): void {
    this.#role = { type: "heading", level: Math.min(Math.max(level || 1, 1), 6), marker: markerOf(marker) };
  }

  /** Makes the open paragraph an item of a list. */
  item(depth: number, marker = "-"): void {
    this.#role = { type: "item", depth: Math.min(Math.max(depth || 0, 0), 8), marker: markerOf(marker) || "-" };
  }

  /** An empty one leaves a heading or an item open for the next, unless `isLast`. */
  endParagraph({ isLast = false } = {}): void {
    const [inlines, pictures, role, quoteDepth] = [this.#inlines, this.#pictures, this.#role, this.#quoteDepth];
    if (isLast) this.#role = undefined;
    if (inlines.length === 0) return;
    [this.#inlines, this.#pictures] = [[], []];
    const markdown = inlineMarkdown(inlines)
      .replace(/\n (?=\S)/g, "\n")
      .trim();
    if (markdown) {
      this.#role = undefined;
      this.#take({
        type: "paragraph",
        ...role,
        quoteDepth,
        markdown: role?.type === "heading" ? markdown.replace(/\s+/g, " ") : markdown,
      });
    }
    for (const picture of pictures) this.#write({ type: "picture", picture, quoteDepth });
  }

  paragraph(content: Content, headingLevel?: number): void {
    this.endParagraph({ isLast: true });
    if (headingLevel) this.heading(headingLevel);
    this.add(content);
    this.endParagraph({ isLast: true });
  }

  /** A whole item of a plain list. */
  bullet(content: Content): void {
    this.item(0);
    this.add(content);
    this.endParagraph({ isLast: true });
  }

  /** Text that is laid out already, and is passed on with no escapes. */
  verbatim(text: string): void {
    this.#asItIs(text, (kept) => kept);
  }

  code(text: string): void {
    this.#asItIs(text, (kept) => [fenceFor(kept, 3), kept, fenceFor(kept, 3)].join("\n"));
  }

  picture(picture: Picture): void {
    const quoteDepth = this.#quoteDepth;
    // A logo is not to fill a cell, or to part a list.
    if (picture.role === "ornament" || picture.role === "code") this.#emit({ ...picture, isInCell: false, quoteDepth });
    else if (this.#inlines.length > 0) this.#pictures.push(picture);
    else this.#write({ type: "picture", picture, quoteDepth });
  }

  startQuote(): void {
    this.endParagraph();
    this.#openQuotes++;
  }

  endQuote(): void {
    this.endParagraph();
    this.#openQuotes--;
    this.#flow.leaveQuote(this.#quoteDepth);
  }

  /** Columns with nothing in them are left out, but for the first `keptColumns`. */
  startTable({ keptColumns = 0 } = {}): void {
    this.endParagraph({ isLast: true });
    this.#tables.push(new Table(keptColumns, this.#quoteDepth));
  }

  /** Makes a cell of all that was written since the last one. */
  endCell(place: Place = {}): void {
    try {
      this.endParagraph({ isLast: true });
    } finally {
      this.#tables.at(-1)?.endCell(place);
    }
  }

  cell(content: Content, place?: Place): void {
    this.add(content);
    this.endCell(place);
  }

  /** `count` is how many rows further the next one lies. */
  endRow(count = 1): void {
    this.endParagraph({ isLast: true });
    this.#tables.at(-1)?.endRow(count);
  }

  endTable(): void {
    this.endRow();
    for (const block of this.#tables.pop()?.finish() ?? []) this.#write(block);
  }

  /** Writes out whatever is open, as at a page's end or after damage. */
  close(): void {
    if (this.#takenChars > this.maxChars) this.#takenChars = -Infinity;
    this.endParagraph({ isLast: true });
    while (this.#tables.length > 0) this.endTable();
    this.#openQuotes = 0;
    this.#flow.part(0);
  }

  get #quoteDepth(): number {
    return Math.min(this.#openQuotes, maxQuoteDepth);
  }

  #asItIs(text: string, frame: (kept: string) => string): void {
    this.endParagraph({ isLast: true });
    // Cleaning copies a text several times, and seldom halves it.
    const [whole, wantedChars] = [withoutEncodedFiles(text).trimEnd(), 2 * this.maxChars + 100];
    const kept = clean(whole.slice(0, wantedChars)).replace(/^\n+/, "").trimEnd();
    if (kept) this.#take({ type: "verbatim", markdown: frame(kept), quoteDepth: this.#quoteDepth });
    if (whole.length > wantedChars) throw new Full();
  }

  #take(block: Block & { markdown: string }): void {
    this.hasLeftOut ||= block.markdown.includes(leftOut);
    this.#write(block);
    this.#takenChars += block.markdown.length;
    if (this.#takenChars > this.maxChars) throw new Full();
  }

  #write(block: Block): void {
    const table = this.#tables.at(-1);
    if (table) table.blocks.push(block);
    else this.#flow.write(block);
  }

  #send(text: string): void {
    const room = this.maxChars + closingChars - this.#writtenChars;
    // One more shows that it goes on.
    if (room >= 0) this.#emit(text.slice(0, room + 1));
    this.#writtenChars += text.length;
    if (text.length > room) throw new Full();
  }
}

function markerOf(marker: string): string {
  return clean(marker).replace(/\s+/g, " ").trim();
}
