import { isRightToLeft } from "./direction.ts";
import type { Range, Word } from "./page.ts";

/** Words on one line with no wide gap among them. */
export interface Span extends Range {
  words: Word[];
  /** These two are those of its longest word in large type, so not a raised one's. */
  baseline: number;
  size: number;
  /** In characters. */
  length: number;
  order: number;
}

/** In ems: a wider gap parts two words, and two cells or columns. */
export const gaps = { word: 0.15, cell: 0.95 };

/** Gathers words that follow each other in the source and on the page. */
export function spansOf(words: readonly Word[]): Span[] {
  const spans: Span[] = [];
  let span: Span | undefined;
  for (const word of words) {
    if (span && continues(span, word)) extend(span, word);
    else {
      span = spanOf([word]);
      spans.push(span);
    }
  }
  return spans;
}

export function spanOf(words: readonly Word[]): Span {
  const { left, right, baseline, size, order } = words[0] as Word;
  const span = { words: [], left, right, baseline, size, length: 0, order };
  for (const word of words) extend(span, word);
  return span;
}

export function extend(span: Span, word: Word): void {
  // A large initial gives way to the words after it, and a note's number to its text.
  const weight = word.text.length * word.size ** 3;
  if (weight > span.length * span.size ** 3 || (span.length === 1 && span.size > 2 * word.size)) {
    span.baseline = word.baseline;
    span.size = word.size;
  }
  span.words.push(word);
  span.length += word.text.length;
  if (word.left < span.left) span.left = word.left;
  if (word.right > span.right) span.right = word.right;
  if (word.order < span.order) span.order = word.order;
}

/** Its letters with no regard to marks or direction, for telling what kind of text it is. */
export function roughTextOf({ words }: Pick<Span, "words">): string {
  let text = "";
  let before: Word | undefined;
  for (const word of words) {
    text += before && isApart(before, word) ? ` ${word.text}` : word.text;
    before = word;
  }
  return text;
}

/** Within what the source gives in one go, a gap must be wider to count, since letters may be spaced out. */
export function isApart(before: Word, word: Word): boolean {
  if (word.isScanned) return true;
  const gap = (word.left - before.right) / Math.max(before.size, word.size);
  // One line's words overlap only where they are different texts, such as a stamp over a sentence.
  if (word.order !== before.order + 1) return gap > gaps.word || gap < -0.5;
  return (
    word.isSpaced === true || gap > 2 * gaps.word || (gap < -0.5 && word.text.length > 2 && before.text.length > 2)
  );
}

/** A formula's fractions and limits leave the baseline and step back a little. A new line does both by more. */
function continues(span: Span, word: Word): boolean {
  const em = Math.min(word.size, span.size);
  const rise = Math.abs(word.baseline - span.baseline);
  if (word.left - span.right > gaps.cell * em || rise > 0.75 * Math.max(word.size, span.size)) return false;
  if (rise > 0.3 * em && word.size === span.size && word.left - span.right > 0.4 * em) return false;
  if (word.left > Math.max(span.left - em / 4, span.right - 2 * em)) return true;
  const runsBackwards = isRightToLeft(word.text) || isRightToLeft((span.words.at(-1) as Word).text);
  return runsBackwards && rise < 0.3 * em && span.left - word.right < gaps.cell * em;
}

/** Those that start left of a gutter, and the others. */
export function sidesOf(spans: readonly Span[], gutter: number): [Span[], Span[]] {
  return [spans.filter(({ left }) => left < gutter), spans.filter(({ left }) => left >= gutter)];
}
