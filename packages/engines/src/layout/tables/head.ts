import { centreOf, rangeOf } from "../geometry.ts";
import type { Range } from "../page.ts";
import type { Rules, Ruling } from "./rules.ts";
import type { Piece, Strip } from "./strips.ts";
import type { FoundCell } from "./table.ts";

interface Heading {
  pieces: Piece[];
  first: number;
  last: number;
  /** How many headings stand under it. */
  height: number;
  /** Of its top line. */
  baseline: number;
  parent?: Heading;
}

/** The cells of a head that has no grid: each column's heading, and those that stand over several. */
export function headOf(strips: readonly Strip[], columns: readonly Range[], { level, upright }: Ruling): FoundCell[] {
  const headings: Heading[] = [];
  for (const [index, strip] of [...strips.entries()].reverse()) {
    for (const piece of strip.pieces) {
      const next = strips[index + 1];
      const [first, last] = next
        ? (boxedReachOf(piece, strip, columns, upright) ?? reachOf(piece, strip, next, columns, level))
        : [piece.first, piece.last];
      const under = headings.filter(
        (other) => !other.parent && other.first <= last && first <= other.last && other.baseline > strip.baseline,
      );
      const [only] = under;
      const isSame = only && under.length === 1 && only.first <= first && last <= only.last;
      if (isSame && level.coverage(strip.baseline, only.baseline - strip.size / 2, piece) < 0.5) {
        only.pieces.unshift(piece);
        only.baseline = strip.baseline;
        continue;
      }
      const height = Math.max(0, ...under.map((other) => other.height + 1));
      const heading = { pieces: [piece], first, last, height, baseline: strip.baseline };
      for (const other of under) other.parent = heading;
      headings.push(heading);
    }
  }
  const tallest = Math.max(0, ...headings.map(({ height }) => height));
  return headings.map(({ pieces, first, last, height, parent }) => {
    const row = parent ? tallest - parent.height + 1 : 0;
    const words = pieces.flatMap((piece) => piece.words);
    return { words, row, rowSpan: tallest - height - row + 1, column: first, columnSpan: last - first + 1 };
  });
}

/** The columns between the upright rules on both sides of a heading, if it is alone there. */
function boxedReachOf(
  piece: Piece,
  { pieces, baseline }: Strip,
  columns: readonly Range[],
  upright: Rules,
): [number, number] | undefined {
  const sides = upright.all.filter(({ from, to }) => from < baseline && baseline < to).map(({ at }) => at);
  const [left, right] = [sides.findLast((at) => at < centreOf(piece)), sides.find((at) => at > centreOf(piece))];
  if (left === undefined || right === undefined) return undefined;
  const isInside = (range: Range): boolean => left < centreOf(range) && centreOf(range) < right;
  const [first, last] = [columns.findIndex(isInside), columns.findLastIndex(isInside)];
  const isCentred = Math.abs(centreOf(piece) - (left + right) / 2) < (right - left) / 8;
  return first > 0 && isCentred && pieces.filter(isInside).length === 1 ? [first, last] : undefined;
}

/** The columns that a heading stands over: those of the rule under it, or else those that it is centred on. */
function reachOf(piece: Piece, strip: Strip, next: Strip, columns: readonly Range[], level: Rules): [number, number] {
  const centre = centreOf(piece);
  const place = strip.pieces.indexOf(piece);
  const [before, after] = [strip.pieces[place - 1], strip.pieces[place + 1]];
  const [lowest, highest] = [
    Math.min(piece.first, before ? before.last + 1 : 1),
    after ? after.first - 1 : columns.length - 1,
  ];
  const rule = level
    .between(strip.baseline, Math.max(next.baseline - next.size / 2, strip.baseline + strip.size))
    .find(({ from, to }) => from < centre && centre < to);
  const isUnderRule = (column: number): boolean => {
    const at = centreOf(columns[column] as Range);
    return !rule || (rule.from < at && at < rule.to);
  };
  let [first, last] = [piece.first, piece.last];
  if (
    rule &&
    piece.first > 0 &&
    ![before, after].some(
      (other) => other && rule.from < centreOf(other) && centreOf(other) < rule.to && other.first > 0,
    )
  ) {
    while (first > lowest && isUnderRule(first - 1)) first--;
    while (last < highest && isUnderRule(last + 1)) last++;
    return [first, last];
  }
  const offCentre = (from: number, to: number): number =>
    Math.abs(centreOf(rangeOf(columns.slice(from, to + 1))) - centre);
  const own = columns[first] as Range;
  const isOwn =
    Math.min(offCentre(first, last), Math.abs(own.left - piece.left), Math.abs(own.right - piece.right)) <
    0.4 * strip.size;
  if (first === 0 || (!rule && first === last && isOwn)) return [first, last];
  // Of the stretches that it is about centred on, the widest that comes no nearer to a neighbour.
  const isMine = (column: number): boolean => {
    const at = centreOf(columns[column] as Range);
    return (
      isUnderRule(column) &&
      [before, after].every(
        (other) => !other || other.first === 0 || Math.abs(at - centre) < 1.3 * Math.abs(at - centreOf(other)),
      )
    );
  };
  let best: [number, number] = [first, last];
  for (let from = first; from >= lowest && (from === first || isMine(from)); from--) {
    for (let to = last; to <= highest && (to === last || isMine(to)); to++) {
      const gain = (to - from - (best[1] - best[0])) * 0.4 * strip.size;
      if (offCentre(from, to) < offCentre(...best) + gain) best = [from, to];
    }
  }
  return best;
}
