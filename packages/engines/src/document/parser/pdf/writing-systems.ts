import { isRightToLeft } from "../../../layout/direction.ts";
import { countOf, splitWhere } from "../../../layout/geometry.ts";
import type { PdfWord } from "./words.ts";

/**
 * Makes words of the glyphs of scripts that run from right to left. Writers draw them in either order, and PDFium turns
 * some round, so only their places count.
 */
export function withBackwardWords(words: PdfWord[]): PdfWord[] {
  for (const [index, word] of words.entries()) word.order = index;
  const isGlyph = ({ text }: PdfWord): boolean => text === " " || isRightToLeft(text);
  const glyphs = words.filter(isGlyph).sort((a, b) => a.angle - b.angle || a.baseline - b.baseline);
  const lines = splitWhere(
    glyphs,
    (glyph, before) => glyph.angle !== before.angle || glyph.baseline - before.baseline > 0.45 * glyph.size,
  );
  const joined = lines.flatMap((line) => {
    const maxGap = line.some(({ text }) => text === " ") ? 0.22 : 0.15;
    const shapes = splitWhere(
      line.sort((a, b) => b.right + b.left - a.right - a.left || a.order - b.order),
      (a, b) => a.left !== b.left || a.right !== b.right,
    );
    let edge = Infinity;
    return splitWhere(shapes.flatMap(inGlyphOrder), (glyph, before) => {
      edge = Math.min(edge, before.left);
      return glyph.text === " " || before.text === " " || edge - glyph.right > maxGap * glyph.size;
    }).flatMap(wordOf);
  });
  return [...words.filter((word) => !isGlyph(word)), ...joined].sort((a, b) => a.order - b.order);
}

/** PDFium turns such text round by characters, and so also the letters of one ligature, which were in order. */
function inGlyphOrder(letters: PdfWord[]): PdfWord[] {
  return /^ل[اأإآ]$/.test(letters.map(({ text }) => text).join("")) ? letters : letters.reverse();
}

function wordOf(glyphs: PdfWord[]): PdfWord[] {
  const [first] = glyphs;
  if (!first || first.text === " ") return [];
  const word = {
    ...first,
    text: glyphs.map(({ text }) => text).join(""),
    objects: glyphs.flatMap(({ objects }) => objects),
    ends: [],
  };
  for (const { left, right, order } of glyphs) {
    word.left = Math.min(word.left, left);
    word.right = Math.max(word.right, right);
    word.order = Math.min(word.order, order);
  }
  return [word];
}

const ideographic = /^[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\ufe10-\ufe4f\uff00-\uffef\u{20000}-\u{3ffff}]$/u;
const minColumnGlyphs = 4;

/** Upright ideographs that are set one under the other are a line that runs downwards, as turned text does. */
export function withVerticalLines(words: PdfWord[]): PdfWord[] {
  const isGlyph = ({ text, angle }: PdfWord): boolean =>
    angle === 0 && (ideographic.test(text) || /^\d{1,2}$/.test(text));
  const isUnder = (word: PdfWord, above: PdfWord): boolean => {
    const step = (word.baseline - above.baseline) / word.size;
    return (
      isGlyph(word) && isGlyph(above) && Math.abs(word.left - above.left) < 0.7 * word.size && step > 0.3 && step < 1.6
    );
  };
  const columns = splitWhere(words, (word, before) => !isUnder(word, before));
  // The lines of a list or a table are further apart than the glyphs of one line are.
  const isLine = (column: PdfWord[]): boolean => {
    const [first, last] = [column[0] as PdfWord, column.at(-1) as PdfWord];
    const isSetSolid = last.baseline - first.baseline < 1.18 * first.size * (column.length - 1);
    return (
      column.length >= minColumnGlyphs &&
      isSetSolid &&
      countOf(column, ({ text }) => ideographic.test(text)) > column.length / 2
    );
  };
  const inLines = columns.filter(isLine).flat().length;
  if (inLines === 0) return words;
  const isVerticalPage = inLines > words.reduce((sum, { text, angle }) => sum + (angle === 0 ? text.length : 0), 0) / 2;
  return columns.flatMap((column) => {
    if (!isLine(column) && !(isVerticalPage && column.some(({ text, angle }) => angle === 0 && ideographic.test(text))))
      return column;
    const axis = Math.min(...column.map(({ left, right }) => (left + right) / 2));
    let reached = -Infinity;
    return column.map((word) => {
      const { baseline, size } = word;
      const left = reached === -Infinity ? baseline - 0.88 * size : reached;
      reached = Math.max(left, baseline + 0.12 * size);
      return {
        ...word,
        text: word.text.replace(/[\ufe10-\ufe4f]/, (form) => form.normalize("NFKC")),
        angle: 90,
        left,
        right: reached,
        baseline: 0.35 * size - axis,
        isSpaced: false,
        ends: [],
      };
    });
  });
}
