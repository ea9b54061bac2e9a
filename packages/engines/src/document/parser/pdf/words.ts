import { isRightToLeft } from "../../../layout/direction.ts";
import type { Word } from "../../../layout/page.ts";
import { characterOf, unnamed } from "./characters.ts";
import type { Pdf } from "./pdfium.ts";
import { type Style, Styles } from "./styles.ts";

export interface PdfWord extends Word {
  /** Of its first character. */
  style: Style;
  objects: number[];
  /** Where each unit of its text ends, along the line. */
  ends: number[];
}

export interface PageText {
  /** Each glyph of a script that runs from right to left is still a word by itself, and so is a space beside one. */
  words: PdfWord[];
  characters: number;
  /** Characters of fonts that do not say what their glyphs mean. */
  unnamed: number;
  hasRightToLeft: boolean;
  hasIdeographs: boolean;
}

/** In ems. A wider gap may hold a table's rule, so the layout is to see it. */
const maxLetterGap = 0.1;
const firstIdeograph = 0x2e80;

/** A page's characters, gathered into words in the order of their drawing. */
export function readWords(pdf: Pdf, page: number): PageText {
  const { calls, scratch } = pdf;
  const text = calls.FPDFText_LoadPage(page);
  const styles = new Styles(pdf, text);
  const found: PageText = { words: [], characters: 0, unnamed: 0, hasRightToLeft: false, hasIdeographs: false };
  let style: Style | undefined;
  let word: PdfWord | undefined;
  let isSpaced = false;
  let wasBackwards = false;

  for (let index = 0, count = calls.FPDFText_CountChars(text); index < count; index++) {
    const code = calls.FPDFText_GetUnicode(text, index);
    const isBlank = code === 32 || code === 0xa0;
    if ((isBlank && !wasBackwards) || (code <= 32 && calls.FPDFText_IsGenerated(text, index))) {
      isSpaced ||= isBlank;
      continue;
    }
    const object = calls.FPDFText_GetTextObject(text, index);
    const isFirst = object !== style?.object;
    if (!style || isFirst) style = styles.of(object, index);
    const character = isBlank
      ? " "
      : characterOf(code, style.font, calls.FPDFText_HasUnicodeMapError(text, index) === 1, found);
    if (character === "") continue;
    if (character === " " && !wasBackwards) {
      isSpaced = true;
      continue;
    }
    found.characters++;

    const { size, angle, cos, sin } = style;
    let { baseline } = style;
    let left: number;
    let right: number;
    if (code >= firstIdeograph || angle % 90 !== 0) {
      found.hasIdeographs = true;
      calls.FPDFText_GetCharOrigin(text, index, scratch, scratch + 8);
      baseline = -pdf.double(1) * cos - pdf.double(0) * sin;
    }
    if (angle % 90 !== 0) {
      left = pdf.double(0) * cos - pdf.double(1) * sin;
      right = left + 0.75 * size;
    } else {
      calls.FPDFText_GetLooseCharBox(text, index, scratch);
      const one = pdf.float(0) * cos - pdf.float(1) * sin;
      const other = pdf.float(2) * cos - pdf.float(3) * sin;
      left = Math.min(one, other);
      right = Math.max(one, other);
    }
    if (!(right - left < 1e5 && Math.abs(baseline) < 1e7)) continue;

    const isBackwards = character === " " || (code >= 0x590 && isRightToLeft(character));
    // Where a glyph is named by the text around it, PDFium gives only the bounds of its ink.
    if (isFirst && left > style.start && left - style.start < 0.2 * size) left = style.start;
    const joins =
      word &&
      !isSpaced &&
      !isBackwards &&
      !wasBackwards &&
      left - word.right < maxLetterGap * size &&
      left > word.left - 0.1 * size;
    if (
      word &&
      joins &&
      Math.abs(baseline - word.baseline) < 0.02 * size &&
      (!isFirst || isAlike(word.style, style, left - word.right))
    ) {
      if (character !== unnamed || !word.text.endsWith(unnamed)) {
        word.text += character;
        for (let unit = 0; unit < character.length; unit++) word.ends.push(right);
      }
      if (isFirst) word.objects.push(object);
      if (right > word.right) word.right = right;
    } else {
      const { isRed, font } = style;
      const ends = character.length === 1 ? [right] : Array<number>(character.length).fill(right);
      word = {
        text: character,
        left,
        right,
        baseline,
        size,
        angle,
        order: 0,
        isSpaced,
        isBold: font.isBold,
        isRed,
        marks: undefined,
        cell: undefined,
        style,
        objects: [object],
        ends,
      };
      found.words.push(word);
    }
    isSpaced = false;
    wasBackwards = isBackwards && character !== " ";
    found.hasRightToLeft ||= isBackwards;
  }
  calls.FPDFText_ClosePage(text);
  return found;
}

/** Some writers set each letter as an object of its own. */
function isAlike(one: Style, other: Style, gap: number): boolean {
  return (
    one.font === other.font &&
    one.size === other.size &&
    one.angle === other.angle &&
    one.ink === other.ink &&
    gap > -0.3 * one.size
  );
}
