import type { Range, Word } from "./page.ts";
import { extend, gaps, roughTextOf, type Span, spanOf, spansOf } from "./spans.ts";

/** What stands on one baseline. */
export interface Line extends Range {
  /** From left to right, with wide gaps between them. */
  spans: Span[];
  baseline: number;
  size: number;
}

export const bullet = /^(?:[•◦▪▫‣⁃●○■□◆❖►▶➢➤⮚⚫⬛◼◾🞍·]\s*|[-*] |– (?!\d))/u;
export const itemNumber = /^(?:\d{1,3}[.)]|\(?[a-z]\)|\([ivx\d]{1,4}\)) /;

export function linesOf(spans: readonly Span[]): Line[] {
  const groups: Span[][] = [];
  let longest: Span | undefined;
  for (const span of spans.toSorted((a, b) => a.baseline - b.baseline)) {
    const isLevel = longest && span.baseline - longest.baseline < reachOf(longest, span);
    if (!isLevel) groups.push([]);
    if (!isLevel || span.length * span.size ** 3 > (longest ? longest.length * longest.size ** 3 : 0)) longest = span;
    groups.at(-1)?.push(span);
  }
  return groups.map(lineOf);
}

/** Raised and lowered text belongs to its line. A cell that is centred beside two lines belongs to neither. */
function reachOf(above: Span, span: Span): number {
  const [small, large] = [Math.min(above.size, span.size), Math.max(above.size, span.size)];
  return small > 0.9 * large ? 0.45 * small : 0.55 * Math.min(large, 1.6 * small);
}

export function linesOfWords(words: readonly Word[]): Line[] {
  return linesOf(spansOf(words));
}

export function wordsOf({ spans }: Line): Word[] {
  return spans.length === 1 ? (spans[0] as Span).words : spans.flatMap(({ words }) => words);
}

/** Its gaps are no wider than those that justify a narrow column. */
export function isTight({ spans, size }: Line): boolean {
  return spans.every(({ left }, index) => index === 0 || left - (spans[index - 1] as Span).right < 2 * size);
}

function lineOf(level: Span[]): Line {
  const spans: Span[] = [];
  const copies = new Set<Span>();
  for (const span of level.sort((a, b) => a.left - b.left)) {
    const last = spans.at(-1);
    if (!last || span.left - last.right >= gaps.cell * Math.min(last.size, span.size)) spans.push(span);
    else {
      const joined = copies.has(last) ? last : spanOf(last.words);
      copies.add(joined);
      for (const word of span.words) extend(joined, word);
      spans[spans.length - 1] = joined;
    }
  }
  const { baseline, size } = spans.reduce((a, b) => (a.length >= b.length ? a : b));
  return { spans, left: (spans[0] as Span).left, right: (spans.at(-1) as Span).right, baseline, size };
}

/** Whether it is no more than a list's bullet or number. */
export function isMarker(span: Span): boolean {
  const text = span.length <= 6 ? `${roughTextOf(span)} ` : "";
  return bullet.exec(text)?.[0] === text || itemNumber.exec(text)?.[0] === text;
}
