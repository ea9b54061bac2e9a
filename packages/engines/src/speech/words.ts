import type { TimedText } from "@mediabus/core/reading";

/** Its text starts with a space, if its script has them. */
export type Word = TimedText & { confidence: number };

const unspaced = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{sc=Tibt}]/u;
const spoken = /[\p{L}\p{N}]/u;

export const textOf = (words: Word[]): string => words.map(({ text }) => text).join("");

/** Joins a model's pieces into words. Punctuation goes with a word, and counts for none of its confidence. */
export function wordsOf(pieces: Word[]): Word[] {
  const starts = wordStarts(textOf(pieces));
  const words: Word[] = [];
  let offset = 0;
  for (const piece of pieces) {
    const word = words.at(-1);
    if (!word || (starts.has(offset) && spoken.test(word.text))) words.push({ ...piece });
    else if (!spoken.test(piece.text)) word.text += piece.text;
    else {
      const confidence = piece.confidence * (spoken.test(word.text) ? word.confidence : 1);
      Object.assign(word, { text: word.text + piece.text, end: piece.end, confidence });
    }
    offset += piece.text.length;
  }
  return words;
}

/** At each space before more than punctuation and, in scripts without spaces, where a dictionary says. */
function wordStarts(text: string): Set<number> {
  const starts = new Set([...text.matchAll(/\s+(?=\S*[\p{L}\p{N}])/gu)].map(({ index }) => index));
  if (!unspaced.test(text)) return starts;
  for (const { index, isWordLike } of new Intl.Segmenter("zh", { granularity: "word" }).segment(text)) {
    if (isWordLike && unspaced.test(text.slice(Math.max(0, index - 2), index + 2))) starts.add(index);
  }
  return starts;
}
