import { boundsOf, countOf, encloses, heightOf, median, splitWhere, widthOf } from "../../../layout/geometry.ts";
import type { Box } from "../../../layout/page.ts";

/** A filled shape that is not a rectangle. */
export interface Blot extends Box {
  segments: number;
}

/** In points. */
const heights = { least: 3, most: 60 };
const minLetters = 5;
/** In letters' heights. */
const maxGap = 2.5;

/** Lines of letters that are drawn as shapes, as a design program or a printer's driver leaves them. */
export function letteringOf(blots: readonly Blot[]): Box[] {
  const letters: Blot[] = [];
  for (const blot of blots) {
    const last = letters.at(-1);
    // The rest are marks, drawings and the holes of letters.
    if (heightOf(blot) > heights.least && heightOf(blot) < heights.most && !(last && encloses(last, blot)))
      letters.push(blot);
  }
  const isApart = (letter: Blot, before: Blot): boolean =>
    letter.top > before.bottom ||
    letter.bottom < before.top ||
    letter.right < before.left ||
    letter.left - before.right > maxGap * Math.max(heightOf(letter), heightOf(before));
  const lines = splitWhere(letters, isApart).filter(isLine).map(boundsOf);
  // An "I", a minus or a stop at either end is no blot.
  return lines.map((line) => ({ ...line, left: line.left - heightOf(line), right: line.right + heightOf(line) }));
}

/** Letters stand side by side on a baseline, and differ, as a chart's markers and a row of stars do not. */
function isLine(letters: Blot[]): boolean {
  if (letters.length < minLetters || new Set(letters.map(({ segments }) => segments)).size < minLetters - 1)
    return false;
  const [baseline = 0, height = 0] = [median(letters.map(({ bottom }) => bottom)), median(letters.map(heightOf))];
  const standing = countOf(letters, ({ bottom }) => Math.abs(bottom - baseline) < 0.1 * height);
  return standing > 0.6 * letters.length && widthOf(boundsOf(letters)) > 0.3 * height * letters.length;
}
