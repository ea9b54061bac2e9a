import { centreOf, heightOf, holds, widthOf } from "../../layout/geometry.ts";
import type { Box, Range } from "../../layout/page.ts";
import type { Marks } from "../../writer/model.ts";
import { doubt } from "../doubts.ts";
import type { Blot } from "../ink/blots.ts";
import { boundsOf, type Line, type Region, turned } from "../region.ts";

/** A line on the level sheet, in the layout's terms. */
export interface Measured {
  line: Line;
  /** Around its letters, on the sheet as it is. */
  box: Box;
  /** In whole degrees. The measures below are on the sheet as turned by it. */
  angle: number;
  baseline: number;
  size: number;
  /** Its words from left to right. */
  words: (Range & { text: string; marks?: Marks })[];
}

const tall = /[\p{Lu}\p{N}bdfhikltj()[\]/?!%$€£&@#ßβδθλбф\p{M}]/u;
/** In ems. */
const [capHeight, smallHeight, caselessHeight] = [0.73, 0.53, 0.95];

/** A reader's boxes are loose, and a table shows by exact edges. So they are drawn in to the ink, where that is clear. */
export function measured(line: Line, region: Region, near: readonly Blot[]): Measured {
  const angle = degreesOf(region.angle);
  const { x, y, width, height } = turned(region, (-angle * Math.PI) / 180);
  const words = line.words
    .map(({ text, from, to, isDoubted }) => ({
      text,
      marks: isDoubted ? doubt : undefined,
      left: x + (from - 0.5) * width,
      right: x + (to - 0.5) * width,
    }))
    .sort((a, b) => a.left - b.left);
  const box = boundsOf(angle === 0 ? { ...region, angle: 0 } : region);
  const rough = { line, box, angle, words, size: height / 1.3, baseline: y + height / 5 };
  if (angle !== 0) return rough;

  const levelled = (blot: Blot): Blot => {
    const drop = (centreOf(blot) - x) * Math.tan(region.angle);
    return { ...blot, top: blot.top - drop, bottom: blot.bottom - drop };
  };
  const within = near
    .map(levelled)
    .filter(
      (blot) =>
        holds(box, centreOf(blot), (blot.top + blot.bottom) / 2) &&
        heightOf(blot) < 1.15 * height &&
        widthOf(blot) < width + height,
    );
  const sharpest = Math.max(...within.map(({ contrast }) => contrast));
  const blots = within.filter(({ contrast }) => contrast > sharpest / 4);
  const tallest = Math.max(...blots.map(heightOf));
  const letters = blots.filter((blot) => heightOf(blot) > 0.45 * tallest);
  if (tallest < 0.3 * height || letters.length === 0) return rough;

  const at = (share: number, values: number[]): number =>
    values.sort((a, b) => a - b)[Math.floor(share * values.length)] as number;
  const top =
    at(
      0.1,
      letters.map((blot) => blot.top),
    ) + 1;
  const bottoms = letters.map((blot) => blot.bottom);
  const isCaseless = /\p{Lo}/u.test(line.text);
  const foot = at(isCaseless ? 0.9 : 0.34, bottoms);
  const size =
    Math.max(foot - top, 1) /
    (isCaseless ? caselessHeight : tall.test(line.text.normalize("NFD")) ? capHeight : smallHeight);
  const fitted = fittedTo(words, blots);
  const [left, right] = [fitted[0]?.left ?? box.left, fitted.at(-1)?.right ?? box.right];
  const baseline = isCaseless ? foot - 0.15 * size : foot;
  return { line, angle, size, baseline, words: fitted, box: { left, right, top, bottom: Math.max(...bottoms) } };
}

function degreesOf(radians: number): number {
  const degrees = (radians * 180) / Math.PI;
  const square = 90 * Math.round(degrees / 90);
  return ((Math.abs(degrees - square) < 15 ? square : 15 * Math.round(degrees / 15)) + 720) % 360;
}

/** Each blot goes to the word that it is nearest to. A word whose letters touch the next one's stays as it was. */
function fittedTo(words: Measured["words"], blots: readonly Blot[]): Measured["words"] {
  return words.map((word, index) => {
    const [before, after] = [words[index - 1], words[index + 1]];
    const [from, to] = [
      before ? (before.right + word.left) / 2 : -Infinity,
      after ? (word.right + after.left) / 2 : Infinity,
    ];
    const own = blots.filter(
      (blot) =>
        from <= centreOf(blot) &&
        centreOf(blot) < to &&
        blot.right > word.left - heightOf(blot) &&
        blot.left < word.right + heightOf(blot),
    );
    if (own.length === 0) return word;
    const [left, right] = [Math.min(...own.map((blot) => blot.left)), Math.max(...own.map((blot) => blot.right))];
    const isSound = right - left > 0.5 * widthOf(word);
    return isSound ? { ...word, left: Math.max(left, from), right: Math.min(right, to) } : word;
  });
}
