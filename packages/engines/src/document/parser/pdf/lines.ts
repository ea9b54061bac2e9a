import { gaps, joined, type Span, textOf } from "./span.ts";

/** The spans on one baseline, from left to right, with wide gaps between them. */
export interface Line {
  cells: Span[];
  left: number;
  right: number;
  baseline: number;
  size: number;
  /** Its gaps are no wider than those that justify a narrow column. */
  isTight: boolean;
}

/** Those in the private range are Word's, from its Symbol and Wingdings fonts. */
export const bullet = /^(?:[•◦▪▫‣⁃●○■►▶➢\uf020-\uf0ff]\s*|[-–*·] )/;
export const itemNumber = /^(?:\d{1,3}[.)]|\(?[a-z]\)|\([ivx\d]{1,4}\)) /;

export function linesOf(region: Span[]): Line[] {
  const groups: Span[][] = [];
  let longest: Span | undefined;
  for (const span of region.toSorted((a, b) => a.baseline - b.baseline)) {
    const isLevel = longest && span.baseline - longest.baseline < 0.55 * Math.min(longest.size, span.size * 1.5);
    if (!isLevel) groups.push([]);
    if (!isLevel || span.length > (longest?.length ?? 0)) longest = span;
    groups.at(-1)?.push(span);
  }
  return groups.map(lineOf);
}

function lineOf(spans: Span[]): Line {
  const cells: Span[] = [];
  for (const span of spans.sort((a, b) => a.left - b.left)) {
    const last = cells.at(-1);
    const gap = last ? (span.left - last.right) / Math.min(last.size, span.size) : Number.POSITIVE_INFINITY;
    // One line's spans overlap only where they are different texts, such as a stamp over a sentence.
    if (gap < -0.5 && !span.pieces[0]?.isRightToLeft) span.pieces.unshift({ ...span, text: " ", isRightToLeft: false });
    if (last && (gap < gaps.cell || (cells.length === 1 && gap < 4 && isMarker(last))))
      cells.splice(-1, 1, joined(last, span));
    else cells.push(span);
  }
  const { baseline, size } = cells.reduce((a, b) => (a.length >= b.length ? a : b));
  const isTight = cells.every(({ left }, index) => left - (cells[index - 1]?.right ?? left) < 2 * size);
  return { cells, isTight, left: cells[0]?.left ?? 0, right: cells.at(-1)?.right ?? 0, baseline, size };
}

function isMarker(span: Span): boolean {
  const text = span.length <= 6 ? `${textOf(span)} ` : "";
  return [bullet, itemNumber].some((pattern) => pattern.exec(text)?.[0] === text);
}
