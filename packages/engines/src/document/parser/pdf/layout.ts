import type { Output } from "../output.ts";
import { regionsOf } from "./columns.ts";
import { bullet, itemNumber, type Line, linesOf } from "./lines.ts";
import { isMostlyRightToLeft, type Span, textOf } from "./span.ts";
import { tableAt } from "./tables.ts";

/** How many times the size of body text makes a heading of level 1, 2 and 3. */
const headingScales = [1.65, 1.3, 1.14];
const maxHeadingChars = 200;

/** A PDF has only glyphs and their places. This finds its headings, paragraphs, lists and tables. */
export class Layout {
  readonly #output: Output;
  /** How many characters of each size there have been. The commonest is that of body text. */
  readonly #sizes = new Map<number, number>();
  #bodySize = 0;

  constructor(output: Output) {
    this.#output = output;
  }

  write(spans: Span[]): void {
    for (const span of spans) {
      const size = Math.round(span.size * 2) / 2;
      const count = (this.#sizes.get(size) ?? 0) + span.length;
      this.#sizes.set(size, count);
      if (count > (this.#sizes.get(this.#bodySize) ?? 0)) this.#bodySize = size;
    }
    for (const region of regionsOf(spans)) this.#writeRegion(linesOf(region));
  }

  #writeRegion(lines: Line[]): void {
    const edge = lines.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY);
    const leading = leadingOf(lines);
    const indents: number[] = [];
    let [above, paragraph]: [Line | undefined, string] = [undefined, ""];
    const endParagraph = (): void => {
      if (above) this.#writeParagraph(paragraph, above.size, indents.length - 1);
      [above, paragraph] = [undefined, ""];
    };

    for (let index = 0; index < lines.length; index++) {
      const line = lines[index] as Line;
      const table = tableAt(lines, index);
      if (table) {
        endParagraph();
        this.#writeTable(table.rows);
        index = table.end - 1;
        continue;
      }
      const text = textOfLine(line);
      const isWrapped = above !== undefined && wraps(above, text, edge);
      const startsItem = bullet.test(text) || (itemNumber.test(text) && (!isWrapped || itemNumber.test(paragraph)));
      if (
        above &&
        (startsItem || !follows(above, line, leading, isWrapped && (indents.length > 0 || !/[.!?]$/.test(paragraph))))
      )
        endParagraph();
      if (startsItem) nest(indents, line);
      else if (!above) indents.length = 0;
      paragraph = above ? joinLines(paragraph, text, isWrapped) : text;
      above = line;
    }
    endParagraph();
  }

  #writeParagraph(text: string, size: number, depth: number): void {
    // A title page has no body text to go by.
    const bodySize = (this.#sizes.get(this.#bodySize) ?? 0) > 100 ? this.#bodySize : Math.min(this.#bodySize, 14);
    const level = headingScales.findIndex((scale) => size >= scale * bodySize) + 1;
    if (level && text.length <= maxHeadingChars && /\p{L}{2}/u.test(text) && !bullet.test(text)) {
      this.#output.paragraph(text, level);
      return;
    }
    const number = itemNumber.exec(text)?.[0];
    const rest = text.replace(number ?? bullet, "");
    if (rest !== text) this.#output.item(depth, number?.trim());
    this.#output.text(rest);
    this.#output.endParagraph({ isLast: true });
  }

  #writeTable(rows: string[][]): void {
    this.#output.startTable();
    for (const row of rows) {
      for (const [column, cell] of row.entries()) this.#output.cell(cell, { column });
      this.#output.endRow();
    }
    this.#output.endTable();
  }
}

function textOfLine({ cells, isTight }: Line): string {
  const texts = cells.map(textOf);
  // The dots that lead to a page's number in a table of contents.
  return (isMostlyRightToLeft(texts.join("")) ? texts.reverse() : texts)
    .join(isTight ? " " : "  ")
    .replace(/(?: ?\.){5,}/g, " …");
}

/** The usual distance between a paragraph's baselines, in ems. */
function leadingOf(lines: Line[]): number {
  const gaps = lines.slice(1).map(({ baseline, size }, index) => (baseline - (lines[index]?.baseline ?? 0)) / size);
  const usual = gaps.filter((gap) => gap > 0.9).sort((a, b) => a - b)[Math.floor(gaps.length / 4)] ?? 0;
  return Math.min(Math.max(usual, 1.2), gaps.length > 8 ? 2.4 : 1.3);
}

/** Whether a line ended only because the next word had no room on it. Other breaks are kept, as in an address. */
function wraps({ isTight, left, right, size }: Line, next: string, edge: number): boolean {
  const nextWord = /^\S{0,20}/.exec(next)?.[0] ?? "";
  return isTight && right - left > 12 * size && edge - right < (nextWord.length + 1) * 0.65 * size;
}

function follows(above: Line, line: Line, leading: number, mayHang: boolean): boolean {
  const isIndented = !mayHang && line.left > above.left + 0.8 * line.size && line.right > above.right - 1;
  const isAlike = Math.abs(line.size - above.size) < 0.1 * line.size;
  return isAlike && !isIndented && line.baseline - above.baseline < 1.25 * leading * line.size;
}

function nest(indents: number[], { left, size }: Line): void {
  while ((indents.at(-1) ?? Number.NEGATIVE_INFINITY) > left - size) indents.pop();
  indents.push(left);
}

const spaceless = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，]{2}$/u;

function joinLines(text: string, next: string, isWrapped: boolean): string {
  const seam = text.slice(-3) + next.slice(0, 1);
  if (isWrapped && /^\p{L}\p{Ll}[-\u00ad]\p{Ll}$/u.test(seam)) return text.slice(0, -1) + next;
  if (!isWrapped) return `${text}\n${next}`;
  return spaceless.test(seam.slice(-2)) || /\S-\S$/.test(seam) ? text + next : `${text} ${next}`;
}
