/** Characters that follow each other from left to right, or one glyph of a script that runs the other way. */
export interface Piece {
  text: string;
  left: number;
  right: number;
  isRightToLeft: boolean;
}

/** Text on one line with no wide gap in it. It is measured in points, turned upright, with `baseline` growing downwards. */
export interface Span {
  pieces: Piece[];
  left: number;
  right: number;
  baseline: number;
  /** Of most of its characters. */
  size: number;
  length: number;
  /** Its place in the order of drawing. */
  order: number;
}

/** In ems: a wider gap parts two words, and two cells or columns. */
export const gaps = { word: 0.15, cell: 0.95 };

export const rightToLeft = /[\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

const accents: Record<string, string> = { "¨": "\u0308", "´": "\u0301", ˇ: "\u030c", "˚": "\u030a", "˘": "\u0306" };

export function joined(first: Span, second: Span): Span {
  const { baseline, size } = first.length >= second.length ? first : second;
  return {
    pieces: [...first.pieces, ...second.pieces],
    left: Math.min(first.left, second.left),
    right: Math.max(first.right, second.right),
    baseline,
    size,
    length: first.length + second.length,
    order: Math.min(first.order, second.order),
  };
}

/** A span's text in the order that it is read in. */
export function textOf({ pieces, size }: Span): string {
  const isMixed = pieces.some(({ isRightToLeft }) => isRightToLeft);
  const seen = isMixed ? pieces.toSorted((a, b) => a.left - b.left || +b.isRightToLeft - +a.isRightToLeft) : pieces;
  let edge = Number.POSITIVE_INFINITY;
  const texts = seen.flatMap(({ text, left, right, isRightToLeft }, index) => {
    const changesScript = isRightToLeft !== seen[index - 1]?.isRightToLeft && left === seen[index - 1]?.left;
    const isApart = left - edge > gaps.word * size || changesScript;
    edge = index === 0 ? right : Math.max(edge, right);
    const own = isRightToLeft ? [inGlyphOrder(text)] : isMixed ? (text.match(/[\p{L}\p{N}]+|./gu) ?? []) : [text];
    return isApart ? [" ", ...own] : own;
  });
  const text = (isMixed ? inLogicalOrder(texts) : texts.join("")).replace(/\s+/g, " ").trim();
  // Old TeX draws an accent, and then the letter under it.
  return text.replace(/([¨ˇ˚˘]|´(?=[aeiouyAEIOU])) ?(\p{L})/gu, (_, accent, letter) => letter + accents[accent]);
}

export function isMostlyRightToLeft(text: string): boolean {
  if (!rightToLeft.test(text)) return false;
  const letters = text.match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => rightToLeft.test(letter)).length * 2 > letters.length;
}

/** PDFium turns such text round by characters, and so also the letters of one ligature, which were in order. */
function inGlyphOrder(letters: string): string {
  return /^ل[اأإآ]$/.test(letters) ? letters : [...letters].reverse().join("");
}

/** Words and glyphs as they stand from left to right. Words of Latin letters or digits keep their order among themselves. */
function inLogicalOrder(seen: string[]): string {
  const kinds = seen.map((text) => (rightToLeft.test(text) ? "R" : /[\p{L}\p{N}]/u.test(text) ? "L" : "-")).join("");
  const isBackwards = isMostlyRightToLeft(seen.join(""));
  const runs = [...kinds.matchAll(isBackwards ? /L(?:-*L)*|./g : /R(?:-*R)*|./g)].map(({ 0: run, index }) => {
    const texts = seen.slice(index, index + run.length);
    return (isBackwards ? texts : texts.reverse()).join("");
  });
  const text = (isBackwards ? runs.reverse() : runs).join("");
  // Brackets are drawn mirrored here, and writers differ on which of the two they name.
  return /^[^(]*\)[^)]*\(/.test(text) ? text.replace(/[()]/g, (bracket) => (bracket === "(" ? ")" : "(")) : text;
}
