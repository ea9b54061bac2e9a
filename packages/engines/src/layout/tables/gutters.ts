import { countOf, overlapOf, rangeOf } from "../geometry.ts";
import type { Range } from "../page.ts";
import type { Rules } from "./rules.ts";
import type { Piece, Strip } from "./strips.ts";

/** The columns that a table's lines stand in. The fullest lines set them, and what lies across two changes neither. */
export function columnsOf(body: readonly Strip[], head: readonly Strip[], upright: Rules): Range[] {
  const byFullness = (a: Strip, b: Strip): number => b.pieces.length - a.pieces.length;
  const heading = head.toReversed().sort(byFullness).slice(0, 1);
  const strips = [...body.filter(({ pieces }) => pieces.length > 1).sort(byFullness), ...heading];
  const columns: Range[] = [];
  for (const { pieces } of strips) {
    for (const piece of pieces) {
      const index = columns.findIndex(({ right }) => right > piece.left);
      const [column, next] = [columns[index], columns[index + 1]];
      if (!column || column.left >= piece.right) columns.splice(column ? index : columns.length, 0, rangeOf([piece]));
      else if (!next || next.left >= piece.right) columns[index] = rangeOf([column, piece]);
    }
  }
  for (let index = columns.length - 1; index > 0; index--) {
    const [before, after] = [columns[index - 1] as Range, columns[index] as Range];
    if (isGutter(before, after, strips, heading[0], upright)) continue;
    columns.splice(index - 1, 2, rangeOf([before, after]));
  }
  return columns;
}

function isGutter(before: Range, after: Range, strips: Strip[], heading: Strip | undefined, upright: Rules): boolean {
  const { baseline, size } = strips[0] as Strip;
  if (upright.between(before.right, after.left).some(({ from, to }) => from < baseline && to > baseline)) return true;
  const sides = strips.map(({ pieces }): (Piece | undefined)[] => [
    pieces.findLast((piece) => overlapOf(piece, before) > 0),
    pieces.find((piece) => overlapOf(piece, after) > 0),
  ]);
  const crossing = countOf(sides, ([one, other]) => one && one === other);
  const parted = sides.flatMap(([one, other]) => (one && other && one !== other ? other.left - one.right : []));
  if (parted.length > 0) return parted.length > crossing / 2 && Math.max(...parted) > 0.4 * size;
  // No line has both. They are one column if that is a heading beside its figures, or an indent.
  const counts = [0, 1].map((side) => countOf(sides, (pair, index) => pair[side] && strips[index] !== heading));
  return crossing === 0 && !heading && Math.min(...counts) > 0 && after.left - before.right > 2 * size;
}
