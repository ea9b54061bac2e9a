import type { PageRange } from "@mediabus/core/reading";
import type { Report } from "../protocol.ts";
import { clean, leftOut, withoutEncodedFiles } from "./clean.ts";
import { type Row, tableBlocks } from "./table.ts";

/** Thrown through a parser to stop it, once it has written all that is wanted. */
export class Full extends Error {}

interface Table {
  rows: Row[];
  row: Row;
  column: number;
  /** The blocks of the cell that is open. */
  cell: string;
}

/** Turns what a parser meets, in the order that it meets it, into Markdown. */
export class Output {
  readonly pages: PageRange;
  readonly maxChars: number;
  readonly #report: (report: Report) => void;
  readonly #tables: Table[] = [];
  readonly #said = new Set<string>();
  #paragraph = "";
  #prefix = "";
  #isInList = false;
  #writtenChars = 0;
  /** Those in open tables too. */
  #takenChars = 0;

  constructor(report: (report: Report) => void, pages: PageRange, maxChars: number) {
    this.#report = report;
    this.pages = pages;
    this.maxChars = maxChars;
  }

  /** Adds to the open paragraph. */
  text(text: string): void {
    this.#paragraph += text;
  }

  /** Makes the next paragraph a heading. */
  heading(level: number, number = ""): void {
    this.#prefix = `${"#".repeat(Math.min(Math.max(level, 1), 6))} ${number && `${number} `}`;
  }

  /** Makes the next paragraph an item of a list. */
  item(depth: number, marker = "-"): void {
    this.#prefix = `${"   ".repeat(Math.min(Math.max(depth, 0), 8))}${marker} `;
  }

  /** An empty one leaves a heading or an item open for the next, unless `isLast`. */
  endParagraph({ isLast = false } = {}): void {
    const [text, prefix] = [
      clean(this.#paragraph)
        .replace(/\n (?=\S)/g, "\n")
        .trim(),
      this.#prefix,
    ];
    this.#paragraph = "";
    if (text || isLast) this.#prefix = "";
    if (!text) return;
    const isHeading = prefix.startsWith("#");
    this.#take(prefix + (isHeading ? text.replace(/\s+/g, " ") : text), prefix !== "" && !isHeading);
  }

  paragraph(text: string, headingLevel?: number): void {
    this.endParagraph({ isLast: true });
    if (headingLevel) this.heading(headingLevel);
    this.text(text);
    this.endParagraph({ isLast: true });
  }

  /** Text that is laid out already. */
  verbatim(text: string): void {
    this.endParagraph({ isLast: true });
    // Cleaning copies a text several times, and seldom halves it.
    const [whole, wantedChars] = [withoutEncodedFiles(text).trimEnd(), 2 * this.maxChars + 100];
    const kept = clean(whole.slice(0, wantedChars)).replace(/^\n+/, "").trimEnd();
    if (kept) this.#take(kept, false);
    if (whole.length > wantedChars) throw new Full();
  }

  startTable(): void {
    this.endParagraph({ isLast: true });
    this.#endList();
    this.#tables.push({ rows: [], row: new Map(), column: 0, cell: "" });
  }

  /** Ends the cell that has been written. The next one is `span` columns further. */
  endCell(span = 1): void {
    this.endParagraph({ isLast: true });
    const table = this.#tables.at(-1);
    if (!table) return;
    if (table.cell) table.row.set(table.column, table.cell.trim());
    table.cell = "";
    this.#isInList = false;
    table.column += span;
  }

  cell(text: string, column: number): void {
    const table = this.#tables.at(-1);
    if (table) table.column = column;
    this.text(text);
    this.endCell();
  }

  replaceCell(text: string): void {
    const table = this.#tables.at(-1);
    if (table) table.cell = text;
  }

  endRow(): void {
    this.endCell();
    const table = this.#tables.at(-1);
    if (table?.row.size) table.rows.push(table.row);
    if (table) Object.assign(table, { row: new Map(), column: 0 });
  }

  endTable(): void {
    this.endRow();
    for (const block of tableBlocks(this.#tables.pop()?.rows ?? [])) this.#write(block, false);
  }

  /** Says how many pages, slides or sheets there are, and gives the numbers of those that are wanted. */
  wantedPages(count: number): number[] {
    this.#report({ type: "pageCount", count });
    const { first, last } = this.pages;
    return Array.from({ length: Math.min(last, count) - first + 1 }, (_, index) => first + index);
  }

  startPage(page: number, title?: string): void {
    this.close();
    this.#endList();
    this.#report({ type: "page", page, isTitled: Boolean(title) });
    if (title) this.paragraph(title, 1);
  }

  lostPage(page: number): void {
    this.#report({ type: "lostPage", page });
  }

  picture(name: string, isScan: boolean): void {
    if (isScan) this.#endList();
    this.#report({ type: "picture", name, isScan });
  }

  /** A warning says what the text lacks, a notice what else a user should know. */
  say(type: "warning" | "notice", text: string): void {
    if (!this.#said.has(text)) this.#report({ type, text });
    this.#said.add(text);
  }

  /** Writes out whatever is open, as after damage. */
  close(): void {
    if (this.#takenChars > this.maxChars) this.#takenChars = Number.NEGATIVE_INFINITY;
    this.endParagraph({ isLast: true });
    while (this.#tables.length > 0) this.endTable();
  }

  #endList(): void {
    if (this.#isInList) this.#write("", false);
  }

  #take(text: string, isItem: boolean): void {
    if (text.includes(leftOut)) this.say("notice", `Encoded files in the text are left out, as "${leftOut}".`);
    this.#write(text + (isItem ? "\n" : "\n\n"), isItem);
    this.#takenChars += text.length;
    if (this.#takenChars > this.maxChars) throw new Full();
  }

  #write(block: string, isItem: boolean): void {
    const text = this.#isInList && !isItem ? `\n${block}` : block;
    this.#isInList = isItem;
    const table = this.#tables.at(-1);
    if (table) {
      table.cell += text;
      return;
    }
    // A little is written past the limit, since blank lines at the end will be trimmed.
    const room = this.maxChars + 100 - this.#writtenChars;
    if (room > 0) this.#report({ type: "text", text: text.slice(0, room) });
    this.#writtenChars += text.length;
    if (text.length > room) throw new Full();
  }
}
