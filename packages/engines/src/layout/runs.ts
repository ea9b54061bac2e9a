import type { Marks } from "../writer/model.ts";
import { inLogicalOrder, isRightToLeft } from "./direction.ts";
import type { Run, Word } from "./page.ts";
import { gaps, isApart } from "./spans.ts";

export function textOf(runs: readonly Run[]): string {
  return runs.length === 1 ? (runs[0] as Run).text : runs.map(({ text }) => text).join("");
}

/** One line's text, in the order that it is read in. A gap of `wideGap` ems or more is written as two spaces. */
export function runsOf(line: readonly Word[], wideGap = Infinity): Run[] {
  const isMixed = line.some(({ text }) => isRightToLeft(text));
  const words = isMixed ? line.toSorted((a, b) => a.left - b.left) : line;
  const runs: Run[] = [];
  const add = isMixed ? (text: string, marks?: Marks) => runs.push({ text, marks }) : append.bind(null, runs);
  let [before, base, marksBefore]: [Word?, Word?, Marks?] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const position = word.isScanned ? undefined : positionOf(word, before, base, words[index + 1]);
    const marks = position ? { ...word.marks, position } : word.marks;
    const gap = before ? (word.left - before.right) / word.size : 0;
    if (before && (isMixed && !word.isScanned ? gap > gaps.word || word.left === before.left : isApart(before, word))) {
      add(gap >= wideGap ? "  " : " ", sharedBy(marksBefore, marks));
    }
    add(word.text, marks);
    before = word;
    marksBefore = marks;
    if (!position) base = word;
  }
  const ordered: Run[] = isMixed ? [] : runs;
  if (isMixed) for (const { text, marks } of inLogicalOrder(runs)) append(ordered, text, marks);
  for (const run of ordered) run.text = withAccents(run.text);
  return ordered;
}

export function append(runs: Run[], text: string, marks?: Marks): void {
  const last = runs[runs.length - 1];
  if (last && last.marks === marks) last.text += text;
  else if (text) runs.push({ text, marks });
}

/** The marks of a space between two words: those that both have. */
export function sharedBy(one: Marks | undefined, other: Marks | undefined): Marks | undefined {
  if (one === other || !one || !other) return one && other;
  return Object.fromEntries(Object.entries(one).filter(([name, value]) => other[name as keyof Marks] === value));
}

export function withoutStart(runs: readonly Run[], length: number): Run[] {
  let left = length;
  return runs.flatMap(({ text, marks }) => {
    const kept = text.slice(Math.max(0, left));
    left -= text.length;
    return kept ? { text: kept, marks } : [];
  });
}

/** Against the last word on the baseline or, as for the number that starts a note, against the next. */
function positionOf(word: Word, before?: Word, base?: Word, next?: Word): Marks["position"] {
  const gap = before ? (word.left - before.right) / word.size : Infinity;
  if (base && gap < 0.8) {
    const position = shiftFrom(base, word, gap < gaps.word && gap > -gaps.word && !word.isSpaced);
    if (position) return position;
  }
  const leads = next && gap > gaps.word && word.text.length <= 3 && next.left - word.right < next.size;
  return leads && shiftFrom(next, word, false) === "raised" ? "raised" : undefined;
}

/** Type of the same size counts as shifted only within a word, and by more. */
function shiftFrom(base: Word, word: Word, isJoined: boolean): Marks["position"] {
  if (word.baseline === base.baseline) return undefined;
  const [scale, rise] = [word.size / base.size, (base.baseline - word.baseline) / base.size];
  if (scale < 0.4 || scale > 1.01 || Math.abs(rise) > 0.76 || (scale > 0.9 && !isJoined)) return undefined;
  if (rise > 0.2) return "raised";
  return rise < (scale > 0.9 ? -0.24 : -0.07) ? "lowered" : undefined;
}

const accents: Record<string, string> = { "¨": "\u0308", "´": "\u0301", ˇ: "\u030c", "˚": "\u030a", "˘": "\u0306" };

/** Old TeX draws an accent, and then the letter under it. Any TeX draws a stroke, and the sign that it denies. */
function withAccents(text: string): string {
  if (!/[¨ˇ˚˘´]|\u0338/.test(text)) return text;
  return text
    .replace(/([¨ˇ˚˘]|´(?=[aeiouyAEIOU])) ?(\p{L})/gu, (_, accent, letter) => letter + accents[accent])
    .replace(/(?<=^|\P{Sm})\u0338 ?(\p{Sm})/gu, "$1\u0338");
}
