import type { Segment } from "@mediabus/core/reading";
import { textOf, type Word } from "./words.ts";

const longPauseSeconds = 2;
const longestSeconds = 15;
/** After a shorter pause, a full stop may only mark an abbreviation. */
const breathSeconds = 0.3;

const endsSentence = /[.!?…。！？؟।][\p{P}\s]*$/u;
const endsClause = /[,;:，、；：،]$/u;
/** "Mr.", "J.", "e.g." and the German "3.". */
const mayBeAbbreviation = /(^|[\s.])(\p{Lu}\p{Ll}{0,2}|\p{L}|\d+)\.$/u;

/** A sentence ends at its punctuation or at a long pause. One that runs on is cut where the speaker drew breath. */
export function sentencesOf(words: Word[]): Word[][] {
  const sentences: Word[][] = [];
  for (const [index, word] of words.entries()) {
    const before = words[index - 1];
    if (!before || isBoundary(before, word)) sentences.push([]);
    sentences.at(-1)?.push(word);
  }
  return sentences.flatMap(shortened);
}

function isBoundary(before: Word, after: Word): boolean {
  const pause = after.start - before.end;
  if (pause >= longPauseSeconds) return true;
  if (!endsSentence.test(before.text)) return false;
  return pause >= breathSeconds || !(mayBeAbbreviation.test(before.text) || /^\s*\p{Ll}/u.test(after.text));
}

function shortened(words: Word[]): Word[][] {
  const { start, end } = timesOf(words);
  if (end - start <= longestSeconds || words.length < 2) return [words];
  const merits = words.slice(1).map((after, index) => {
    const before = words[index] ?? after;
    const fromMiddle = Math.abs((after.start - start) / (end - start) - 0.5);
    return after.start - before.end + (endsClause.test(before.text) ? 0.5 : 0) - 4 * fromMiddle ** 2;
  });
  const cut = 1 + merits.indexOf(merits.reduce((a, b) => Math.max(a, b)));
  return [words.slice(0, cut), words.slice(cut)].flatMap(shortened);
}

const timesOf = (words: Word[]): { start: number; end: number } => ({
  start: words[0]?.start ?? 0,
  end: words.at(-1)?.end ?? 0,
});

export function segmentOf(words: Word[], language: string): Segment {
  const confidence = words.reduce((sum, word) => sum + word.confidence, 0) / words.length;
  return {
    ...timesOf(words),
    text: textOf(words).trim(),
    language,
    confidence: Math.round(confidence * 1_000) / 1_000,
    words: words.map(({ start, end, text }) => ({ start, end, text: text.trim() })),
  };
}
