// Tells a line under two columns from a gap that their paragraphs have at the same height by chance.
import { roughTextOf, type Span, sidesOf } from "./spans.ts";

/** In ems, between baselines. */
const minStep = 1.5;
/** How many of a column's spans show that it was drawn in one go. */
const minRun = 3;

/** Whether a line that leaves the gutter free stands under both columns. `above` has their last spans, downwards. */
export function standsUnder(above: readonly Span[], line: readonly Span[], gutter: number): boolean {
  const [last, first] = [above.at(-1), line[0]];
  if (!last || !first || first.baseline - last.baseline < minStep * Math.min(first.size, last.size)) return false;
  const hasWords = ({ words }: Span): boolean => words.length > 0;
  const [left, right] = sidesOf(above.filter(hasWords), gutter);
  const [nextLeft, nextRight] = sidesOf(line.filter(hasWords), gutter);
  return (
    isTotal(nextLeft, nextRight, gutter) ||
    isDrawnAfter(left, right, nextLeft[0], nextRight[0]) ||
    isDrawnAfter(right, left, nextRight[0], nextLeft[0])
  );
}

/** A short label in one column, and an amount far out in the other. */
function isTotal([label]: Span[], [amount, more]: Span[], gutter: number): boolean {
  if (!label || !amount || more || label.length > 30 || amount.left < gutter + 4 * amount.size) return false;
  return (
    /^\p{L}/u.test(roughTextOf(label)) && /^[-−+(\p{Sc} ]*\d[\d., ]*[.,]\d\d[)\p{Sc} ]*$/u.test(roughTextOf(amount))
  );
}

/** The source left one column for the other, and came back only at that one's end. */
function isDrawnAfter(one: Span[], other: Span[], next: Span | undefined, beside: Span | undefined): boolean {
  const end = one.at(-1);
  if (!end || !next || other.length < minRun) return false;
  const isBetween = ({ order }: Span): boolean => end.order < order && order < next.order;
  return other.slice(-minRun).every(isBetween) && !(beside && isBetween(beside));
}
