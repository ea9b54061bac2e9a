import { countOf, rangeOf, widthOf } from "../geometry.ts";
import type { Range } from "../page.ts";
import type { Rules } from "./rules.ts";
import { goesOn, isData, type Piece, ruledShare, type Strip } from "./strips.ts";

const maxHeadLines = 10;

/** How many of a table's lines are its head. It ends at a rule across the table, or else before the first figures. */
export function headLengthOf(strips: readonly Strip[], level: Rules): number {
  const range = rangeOf(strips.flatMap(({ pieces }) => pieces));
  const hasLabel = ({ pieces: [piece] }: Strip): boolean =>
    piece !== undefined && piece.left < range.left + widthOf(range) / (piece.isValue ? 8 : 4);
  const firstData = strips.findIndex((strip) => hasLabel(strip) && isData(strip));
  const ruled = ruledLengthOf(strips, firstData, range, level);
  if (ruled) return ruled;

  const data = strips[firstData];
  if (!data || firstData > maxHeadLines) {
    // With no figures to go by, only the lines above the first label are known to be headings.
    const length = strips.findIndex(hasLabel);
    if (length <= 0 || length > maxHeadLines) return 0;
    const isHeading = ({ pieces }: Strip): boolean => pieces.some(({ text }, index) => index > 0 && goesOn(text));
    const end = strips.findIndex((strip, index) => index >= length && !isHeading(strip));
    return end > 0 && end <= maxHeadLines ? end : length;
  }
  const isLabelAlone = ({ pieces }: Strip): boolean =>
    pieces.length === 1 && (pieces[0] as Piece).left < (data.pieces[0] as Piece).right;
  const length = strips.slice(0, rowStartOf(strips, firstData)).findLastIndex((strip) => !isLabelAlone(strip)) + 1;
  // Rows of words may come before the first row with figures.
  const full = strips.slice(0, length).filter((strip) => isWholeRow(strip, data.pieces.length));
  return full.length > 1 && full[0] === strips[0] ? 1 : length;
}

/** A wrapped cell may start above its row's figures. Then a wider step comes before it. */
function rowStartOf(strips: readonly Strip[], index: number): number {
  const stepTo = (at: number): number => (strips[at] as Strip).baseline - (strips[at - 1] as Strip).baseline;
  for (let start = index - 1; start > 0 && strips[start]?.pieces.length === 1; start--) {
    if (stepTo(start) > 1.25 * stepTo(start + 1)) return start;
  }
  return index;
}

function ruledLengthOf(strips: readonly Strip[], firstData: number, range: Range, level: Rules): number | undefined {
  const ruled = strips
    .slice(1, maxHeadLines + 1)
    .flatMap((strip, index) => (ruledShare(strips[index] as Strip, strip, range, level) > 0.9 ? index + 1 : []));
  const [rule] = ruled;
  if (!rule || (firstData >= 0 && rule > firstData + 1)) return undefined;
  const firstRow = (ruled[1] ?? Infinity) <= rule + 3 ? rowAbove(strips, rule) : undefined;
  if (firstRow) return firstRow;
  const [above, count] = [strips.slice(0, rule), strips[0]?.pieces.length ?? 0];
  // The rule may also be the one above a total, or the one that closes the table.
  if (countOf(above, isData) > (strips.length - rule > 3 ? 2 : 0)) return undefined;
  if (rule > 3 && above.every((strip) => isWholeRow(strip, count))) return undefined;
  // And one under the headings of groups may cross the table too.
  const next = ruled.findLast(
    (at) => at <= firstData && strips.slice(rule, at).some(({ pieces }) => pieces.length > 1),
  );
  return next && count < (strips[firstData] as Strip).pieces.length - 1 ? next : rule;
}

/** Where each row has a rule under it, the head may have none. Then a row starts above the first, a row's step down. */
function rowAbove(strips: readonly Strip[], rule: number): number | undefined {
  const stepTo = (at: number): number => (strips[at] as Strip).baseline - (strips[at - 1] as Strip).baseline;
  for (let start = rule - 1; start > 0; start--) {
    const [above, strip] = [strips[start - 1], strips[start]] as [Strip, Strip];
    const isRow = isData(strip) ? !isData(above) : stepTo(start) > 1.6 * strip.size;
    const isHeaded = strip.pieces.length > 1 && isWholeRow(above, strip.pieces.length);
    if (isRow && isHeaded && stepTo(start) > 0.85 * stepTo(rule)) return start;
  }
  return undefined;
}

function isWholeRow({ pieces }: Strip, count: number): boolean {
  return pieces.length >= count && !pieces.some(({ text }) => goesOn(text));
}
