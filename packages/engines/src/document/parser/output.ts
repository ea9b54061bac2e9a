import type { Loss } from "@mediabus/core/loss";
import type { PageRange } from "@mediabus/core/reading";
import { leftOut } from "../../writer/clean.ts";
import type { Content, Inline, Marks } from "../../writer/model.ts";
import { Writer } from "../../writer/writer.ts";
import type { PageUnit, Report } from "../protocol.ts";

/** The writer, with what only a whole document has: pages, and losses. */
export class Output extends Writer {
  /** Tells apart the pictures of several documents in one file. */
  picturePrefix = "";
  readonly pages: PageRange;
  readonly #report: (report: Report) => void;
  readonly #told = new Set<string>();
  readonly #pictureNames = new Map<string, string>();
  #page?: number;
  #recorded?: Inline[];

  constructor(report: (report: Report) => void, pages: PageRange, maxChars: number) {
    super(
      (piece) =>
        report(typeof piece === "string" ? { type: "text", text: piece } : { type: "picture", picture: piece }),
      maxChars,
    );
    this.#report = report;
    this.pages = pages;
  }

  /** Says how many pages, slides or sheets there are, and gives the numbers of those that are wanted. */
  wantedPages(count: number, unit: PageUnit = "page"): number[] {
    this.#report({ type: "pageCount", count, unit });
    const { first, last } = this.pages;
    return Array.from({ length: Math.min(last, count) - first + 1 }, (_, index) => first + index);
  }

  startPage(page: number, title?: Content): void {
    this.close();
    this.#page = page;
    this.#report({ type: "page", page });
    if (title) this.title(title);
  }

  /** Starts a slide or a sheet with a heading of ours, which does not count as its text. */
  title(title: Content): void {
    this.paragraph(title, 1);
    this.#report({ type: "titled" });
  }

  /** Gives all that `write` adds to the text, with a space for each paragraph's end, so that it can be said again. */
  record(write: () => void): Inline[] {
    const recorded: Inline[] = [];
    this.#recorded = recorded;
    try {
      write();
    } finally {
      this.#recorded = undefined;
    }
    return recorded;
  }

  override text(text: string, marks?: Marks): void {
    this.#recorded?.push({ text, marks });
    super.text(text, marks);
  }

  override add(content: Content): void {
    if (this.#recorded && typeof content !== "string") for (const inline of content) this.#recorded.push(inline);
    super.add(content);
  }

  override endParagraph(options?: { isLast?: boolean }): void {
    this.#recorded?.push({ text: " " });
    super.endParagraph(options);
  }

  /** Says what the text lacks. It is about the open page, if there is one, and is told once with all its pages. */
  lose(code: Loss["code"], message: string, advice?: string): void {
    const key = `${this.#page} ${message}`;
    if (this.#told.has(key)) return;
    this.#told.add(key);
    this.#report({ type: "loss", loss: { code, message, advice, pages: this.#page ? [this.#page] : undefined } });
  }

  /** The name of the first picture with this identity, so that its copies are known as such. */
  pictureName(identity: string, name: string): string {
    if (!this.#pictureNames.has(identity)) this.#pictureNames.set(identity, this.picturePrefix + name);
    return this.#pictureNames.get(identity) ?? name;
  }

  hasFiles(): void {
    this.#report({ type: "hasFiles" });
  }

  lostPage(page: number): void {
    this.#report({ type: "loss", loss: { code: "unreadPages", message: "Damaged, and not read.", pages: [page] } });
  }

  finish(): void {
    try {
      this.close();
    } finally {
      this.#page = undefined;
      if (this.hasLeftOut)
        this.lose("unreadContent", `An encoded file in the text was not read, and stands as ${leftOut}.`);
    }
  }
}
