import { middleOf, rangeOf, splitWhere, widthOf } from "./geometry.ts";
import type { Box, Word } from "./page.ts";

export const leader = "…";
const minDots = 5;

/**
 * Lines that were typed. A row of dashes also counts as a rule. The dots that lead the eye across a gap become one
 * narrow word, so that the gap can be seen.
 */
export function withTypedLines(words: readonly Word[]): { words: Word[]; rules: Box[] } {
  const rules = words.filter(isDashes).map((word) => {
    const y = word.text[0] === "_" ? word.baseline : middleOf(word);
    return { left: word.left, right: word.right, top: y, bottom: y };
  });
  const parted: Word[] = [];
  for (const word of words) {
    if (word.text.includes("....") || word.text.includes("……")) parted.push(...partedAtDots(word));
    else parted.push(word);
  }
  if (!parted.some(isDots)) return { words: parted, rules };
  const goesOn = (word: Word, before: Word): boolean =>
    isDots(word) && isDots(before) && word.baseline === before.baseline && word.left - before.right < word.size;
  const shortened = splitWhere(parted, (word, before) => !goesOn(word, before)).flatMap((group) => {
    const first = group[0] as Word;
    if (!isDots(first) || group.reduce((dots, { text }) => dots + text.normalize("NFKC").length, 0) < minDots)
      return group;
    const { left } = rangeOf(group);
    return { ...first, text: leader, left, right: left + first.size / 10, isSpaced: true };
  });
  return { words: shortened, rules };
}

export function isDashes({ text }: Word): boolean {
  return text.length >= 4 && text[1] === text[2] && /^[-_=─━—]+$/.test(text);
}

function isDots({ text }: Word): boolean {
  return (text[0] === "." || text[0] === "…") && /^[.…]+$/.test(text);
}

/** Its parts' places are estimates, since only the whole is measured. */
function partedAtDots(word: Word): Word[] {
  const texts = word.text.split(/(\.{4,}|…{2,})/).filter(Boolean);
  const weightOf = (text: string): number => text.length * (text.startsWith("..") ? 0.5 : 1);
  const isMonospaced = widthOf(word) > 0.55 * word.size * word.text.length;
  const weights = texts.map((text) => (isMonospaced ? text.length : weightOf(text)));
  const unit = widthOf(word) / weights.reduce((sum, weight) => sum + weight, 0);
  let right = word.left;
  return texts.map((text, index) => {
    const left = right;
    right += unit * (weights[index] as number);
    return { ...word, text, left, right };
  });
}
