import type { Loss } from "@mediabus/core/loss";
import { countOf } from "../layout/geometry.ts";
import type { Run } from "../layout/page.ts";
import type { Marks } from "../writer/model.ts";
import type { Line } from "./region.ts";

const [unreadMark, doubtMark] = ["[Unreadable]", "[?]"];
export const doubtedWords: Loss = { code: "doubtful", message: `Words that are marked ${doubtMark} may be misread.` };
/** With no print read beside it, a shorter row of shapes is more likely a railing or a row of windows. */
const leastLoneElongation = 5;

/**
 * The lines to write, with a mark in the place of each that could not be read.
 * The losses quote none of them, since they stand outside the markers around a picture's text.
 */
export function withDoubts(found: readonly Line[], leastConfidence: number): { lines: Line[]; losses: Loss[] } {
  const isRead = ({ text, confidence }: Line): boolean => text !== "" && confidence >= leastConfidence;
  const hasText = found.some((line) => isRead(line) && isEvidentlyText(line));
  const isMissed = ({ isEvident, region }: Line): boolean =>
    !!isEvident && (hasText || region.width > leastLoneElongation * region.height);
  const lines = found.flatMap((line): Line | [] => {
    if (hasText && isRead(line)) return line;
    const word = { text: unreadMark, confidence: 0, from: 0, to: 1 };
    return isMissed(line) ? { region: line.region, text: "", confidence: 0, words: [word] } : [];
  });
  const unread = countOf(lines, ({ text }) => text === "");
  const doubted = countOf(
    lines.flatMap(({ words }) => words),
    ({ isDoubted }) => isDoubted,
  );
  const losses: Loss[] = [];
  if (unread > 0) {
    const what =
      unread > 1 ? `${unread} lines of text could not be read: they are` : "A line of text could not be read: it is";
    losses.push({
      code: "unreadText",
      message: `${what} blurred, handwritten or in another script${hasText ? `, and marked ${unreadMark}` : ""}.`,
    });
  }
  if (doubted > 0) losses.push(doubtedWords);
  return { lines: hasText ? lines : [], losses };
}

/** Given to the layout with a word that is doubted. It keeps marks with their words, in whichever way a line runs. */
export const doubt: Marks = {};

export function withDoubtMarks(runs: Run[]): Run[] {
  return runs.map((run) => (run.marks === doubt ? { text: run.text.replace(/\S+/g, `$&${doubtMark}`) } : run));
}

/** A window or a wheel can pass for one character, so a picture needs more than that to count as having text. */
function isEvidentlyText({ text, confidence }: Line): boolean {
  return confidence >= 0.8 && (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= 2;
}
