import { standsUnder } from "./closing-lines.ts";
import { isMostlyRightToLeft, isRightToLeft } from "./direction.ts";
import { countOf, rankOf, splitWhere } from "./geometry.ts";
import { roughTextOf, type Span, sidesOf } from "./spans.ts";

const minLines = 3;
const maxDepth = 4;
/** How many spans above a line are looked at, to see whether columns end there. */
const maxLookBack = 200;

/**
 * Cuts a page into regions, in the order of reading, each with one column of text. The cells of a table also stand in
 * columns, but are read across, so a gutter counts only with signs that the text runs down it.
 */
export function regionsOf(spans: Span[], depth = 0): Span[][] {
  if (depth === maxDepth || spans.length < 2 * minLines) return [spans];
  const downwards = spans.toSorted((a, b) => a.baseline - b.baseline);
  for (const gutter of guttersOf(spans)) {
    const regions = cutAt(gutter, downwards);
    if (regions.length > 1) return regions.flatMap((region) => regionsOf(region, depth + 1));
  }
  return [spans];
}

/** Places just before those at which several spans start, the most used first. */
function guttersOf(spans: Span[]): number[] {
  const step = (spans[spans.length >> 1] as Span).size / 5;
  const margin = spans.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY);
  const starts = Map.groupBy(
    spans.filter(({ left, size }) => left > margin + 4 * size),
    ({ left }) => Math.round(left / step),
  );
  // The lines of a script that runs the other way start at their right ends.
  const ends = Map.groupBy(
    spans.filter(({ words }) => isRightToLeft(words[0]?.text ?? "")),
    ({ right }) => Math.round(right / step),
  );
  const places = [
    ...[...starts].map(([at, all]) => [step * (at - 1.5), all.length]),
    ...[...ends].map(([at, all]) => [step * (at + 1.5), all.length]),
  ];
  return (places as [number, number][])
    .filter(([, count]) => count >= minLines)
    .sort((a, b) => b[1] - a[1])
    .slice(0, 6)
    .map(([place]) => place);
}

/**
 * What crosses the gutter, such as a title, parts the page into bands, and so does a line under both columns. Each band
 * is in columns or is not.
 */
function cutAt(gutter: number, downwards: Span[]): Span[][] {
  const regions: Span[][] = [[]];
  let band: Span[] = [];
  const endBand = (): void => {
    const sides = sidesOf(band, gutter);
    if (!areColumns(...sides)) for (const span of band) regions.at(-1)?.push(span);
    else if (isMostlyRightToLeft(band.slice(0, 20).map(roughTextOf).join(""))) regions.push(sides[1], sides[0], []);
    else regions.push(...sides, []);
    band = [];
  };
  for (const line of splitWhere(downwards, (span, before) => span.baseline - before.baseline > span.size / 10)) {
    const crosses = line.some(({ left, right }) => left < gutter && right > gutter);
    const above = band.slice(-maxLookBack);
    if (crosses || (standsUnder(above, line, gutter) && areColumns(...sidesOf(above, gutter)))) endBand();
    for (const span of line) (crosses ? regions.at(-1) : band)?.push(span);
  }
  endBand();
  return regions.filter((region) => region.length > 0);
}

function areColumns(first: Span[], second: Span[]): boolean {
  if (first.length < minLines || second.length < minLines) return false;
  const isSecond = new Set(second);
  const drawn = [...first, ...second].sort((a, b) => a.order - b.order).map((span) => isSecond.has(span));
  const crossings = drawn.filter((side, index) => index > 0 && side !== drawn[index - 1]).length;
  const shorter = Math.min(first.length, second.length);
  // Headers and footers add a few crossings to columns that were drawn one after the other.
  if (crossings <= Math.min(5, shorter / 3)) {
    if (isFigures(second) && (isFigures(first) || levelShare(first, second) > 0.3)) return false;
    // The headings of a table's columns are also drawn one after the other.
    const isSlight = (side: Span[]): boolean => side.every(({ length, words }) => length < 24 && words.length > 0);
    const [top, bottom] = [first[0], first.at(-1)] as [Span, Span];
    if (
      bottom.baseline - top.baseline < 8 * top.size &&
      [first, second].some((side) => !isProse(side) || isSlight(side))
    )
      return false;
    return (isProse(first) && isProse(second)) || levelShare(first, second) < 0.8;
  }
  return crossings > 1.5 * shorter && [first, second].every((side) => isProse(side) && runsOn(side));
}

/** Most of the text is in long lines of nearly the same width. */
function isProse(spans: Span[]): boolean {
  const width = spans.map(({ left, right }) => right - left).sort((a, b) => b - a)[1] ?? 0;
  const full = spans.filter(({ left, right, length }) => right - left > 0.75 * width && length >= 16);
  return full.length >= spans.length / 2;
}

/** Sentences go on from one line to the next, as the cells of a table do not. */
function runsOn(spans: Span[]): boolean {
  const texts = spans.map(roughTextOf);
  const goingOn = texts.filter((text) => /^\p{Ll}\S* \S+ \S+ /u.test(text));
  return goingOn.length >= spans.length / 2;
}

function isFigures(spans: Span[]): boolean {
  return (
    countOf(spans, ({ words }) => words.length > 0 && !words.some(({ text }) => /\p{L}/u.test(text))) >
    0.6 * spans.length
  );
}

/** The share of the shorter side's lines that have a neighbour on their baseline. */
function levelShare(first: Span[], second: Span[]): number {
  const [few, many] = first.length < second.length ? [first, second] : [second, first];
  const baselines = many.map(({ baseline }) => baseline);
  const isLevel = ({ baseline, size }: Span): boolean =>
    (baselines[rankOf(baseline - size / 8, baselines)] ?? Infinity) <= baseline + size / 8;
  return countOf(few, isLevel) / few.length;
}
