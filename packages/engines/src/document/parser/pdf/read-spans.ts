import type { Pdf } from "./pdfium.ts";
import { gaps, type Piece, rightToLeft, type Span } from "./span.ts";

export interface PageText {
  /** Text that runs in another direction, such as a note up the margin, is laid out apart. The longest comes first. */
  directions: Span[][];
  characters: number;
  /** Characters of fonts that do not say what their glyphs mean. */
  unmapped: number;
}

/** What the characters of one text object share. */
interface Style {
  quarterTurns: number;
  size: number;
  baseline: number;
}

/** PDFium's code for a hyphen that ends a line. */
const lineEndHyphen = 2;

export function readSpans(pdf: Pdf, page: number): PageText {
  const { bare, scratch } = pdf;
  const text = bare.FPDFText_LoadPage(page);
  const writers = [0, 1, 2, 3].map(() => new SpanWriter());
  let [object, characters, unmapped] = [0, 0, 0];
  let style: Style = { quarterTurns: 0, size: 1, baseline: 0 };

  for (let index = 0, count = bare.FPDFText_CountChars(text); index < count; index++) {
    const code = bare.FPDFText_GetUnicode(text, index);
    if (code <= 32 && bare.FPDFText_IsGenerated(text, index)) {
      if (code === 32) writers[style.quarterTurns]?.space();
      continue;
    }
    const isUnmapped = bare.FPDFText_HasUnicodeMapError(text, index) === 1;
    if (code !== 32) characters++;
    if (isUnmapped || (code >= 0xe000 && code < 0xf000) || code === 0xfffd) unmapped++;
    // Such a code is a glyph's number. The small ones often are ASCII all the same.
    if ((isUnmapped && code > 0xff) || (code < 32 && code !== lineEndHyphen) || code > 0x10ffff) continue;

    const owner = bare.FPDFText_GetTextObject(text, index);
    if (owner !== object) [object, style] = [owner, styleOf(pdf, text, index)];
    bare.FPDFText_GetLooseCharBox(text, index, scratch);
    // The box is left, top, right and bottom.
    const turns = style.quarterTurns;
    const sign = turns < 2 ? 1 : -1;
    const [left, right] = [sign * pdf.float((4 - turns) % 4), sign * pdf.float((6 - turns) % 4)];
    writers[turns]?.add(code === lineEndHyphen ? "-" : String.fromCodePoint(code), left, right, style);
  }
  bare.FPDFText_ClosePage(text);

  const lengthOf = (spans: Span[]): number => spans.reduce((sum, { length }) => sum + length, 0);
  const directions = writers.map(({ spans }) => spans).filter((spans) => spans.length > 0);
  return { directions: directions.sort((a, b) => lengthOf(b) - lengthOf(a)), characters, unmapped };
}

function styleOf(pdf: Pdf, text: number, index: number): Style {
  const { bare, scratch } = pdf;
  const fontSize = bare.FPDFText_GetFontSize(text, index);
  bare.FPDFText_GetMatrix(text, index, scratch);
  const quarterTurns = Math.round(Math.atan2(pdf.float(1) * fontSize, pdf.float(0) * fontSize) / (Math.PI / 2)) & 3;
  const scaled = Math.abs(fontSize) * Math.hypot(pdf.float(2), pdf.float(3));
  bare.FPDFText_GetCharOrigin(text, index, scratch, scratch + 8);
  const [x = 0, y = 0] = [pdf.heap.HEAPF64[scratch / 8], pdf.heap.HEAPF64[scratch / 8 + 1]];
  // A font of drawn glyphs may have any scale of its own, so that its size says nothing.
  return { quarterTurns, size: scaled >= 2 ? scaled : 10, baseline: [-y, x, y, -x][quarterTurns] ?? 0 };
}

/** Gathers characters, in the order of their drawing, into spans. */
class SpanWriter {
  readonly spans: Span[] = [];
  #owesSpace = false;
  #wasRaised = false;
  /** A running vote for the span's size and baseline, which a superscript or a large initial must not set. */
  #lead = 0;

  space(): void {
    this.#owesSpace = true;
  }

  add(character: string, left: number, right: number, style: Style): void {
    let span = this.spans.at(-1);
    const last = span?.pieces.at(-1);
    const isRightToLeft = character >= "\u0590" && rightToLeft.test(character);
    const isSpace = character === " " || character === "\u00a0";
    // A space has a place of its own only among glyphs that will be sorted by their places.
    if (isSpace && !last?.isRightToLeft) {
      this.space();
      return;
    }

    if (!span || !continues(span, left, right, style, isRightToLeft || last?.isRightToLeft)) {
      if (isSpace) return;
      span = {
        pieces: [],
        left,
        right,
        baseline: style.baseline,
        size: style.size,
        length: 0,
        order: this.spans.length,
      };
      this.spans.push(span);
      this.#lead = 0;
    }
    // 10⁶ must not become 106.
    const isRaised = style.size < 0.9 * span.size && span.baseline - style.baseline > 0.2 * span.size;
    const isPower =
      isRaised && !this.#wasRaised && !this.#owesSpace && /^\d[\d−-]$/.test(last?.text.slice(-1) + character);
    this.#wasRaised = isRaised;
    this.#append(span, { text: isPower ? `^${character}` : character, left, right, isRightToLeft });
    this.#owesSpace = isSpace;
    if (isSpace) return;
    span.left = Math.min(span.left, left);
    span.right = Math.max(span.right, right);
    span.length++;
    if (this.#lead === 0) [span.size, span.baseline] = [style.size, style.baseline];
    this.#lead += style.size === span.size && style.baseline === span.baseline ? 1 : -1;
  }

  #append({ pieces, size }: Span, piece: Piece): void {
    const last = pieces.at(-1);
    const isSameGlyph = last?.left === piece.left && last.right === piece.right;
    const goesOn = piece.isRightToLeft ? isSameGlyph : last?.text !== " ";
    if (!last || last.isRightToLeft !== piece.isRightToLeft || !goesOn) return void pieces.push(piece);
    const isApart = !piece.isRightToLeft && (this.#owesSpace || piece.left - last.right > 2 * gaps.word * size);
    last.text += isApart ? ` ${piece.text}` : piece.text;
    last.right = Math.max(last.right, piece.right);
  }
}

/** A formula's fractions and limits leave the baseline and step back a little. A new line does both by more. */
function continues(span: Span, left: number, right: number, { baseline, size }: Style, runsBackwards = false): boolean {
  const em = Math.min(size, span.size);
  const rise = Math.abs(baseline - span.baseline);
  if (left - span.right > gaps.cell * em || rise > 0.75 * Math.max(size, span.size)) return false;
  return runsBackwards ? span.left - right < gaps.cell * em : left > Math.max(span.left - em / 4, span.right - 2 * em);
}
