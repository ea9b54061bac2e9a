import type { Segment, TimedText } from "@mediabus/core/reading";

export interface SpokenWord extends TimedText {
  speaker?: string;
}

const maxPauseSeconds = 1;
const maxSegmentSeconds = 15;

/** Scripts that put no space between words, and their punctuation. */
const unspaced =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}ー\u3000-\u303f\uff00-\uffef]/u;

/** Puts a space between pieces of a text where they have none, and their script wants one. */
export function joinPieces(pieces: readonly string[]): string {
  const spaced = pieces.filter(Boolean).map((piece, index, all) => {
    const [last, first] = [[...(all[index - 1] ?? " ").slice(-2)].at(-1) ?? "", [...piece.slice(0, 2)][0] ?? ""];
    const isJoined = /\s/.test(last) || /[\s.,;:!?)]/.test(first) || (unspaced.test(last) && unspaced.test(first));
    return isJoined ? piece : ` ${piece}`;
  });
  return spaced.join("");
}

/** For a vendor that times only words. A segment ends with a sentence, a pause or a turn. */
export function segmentsOf(words: readonly SpokenWord[]): Segment[] {
  const segments: (Segment & { words: TimedText[] })[] = [];
  for (const { start, end, text, speaker } of words) {
    const word = { start, end, text };
    const open = segments.at(-1);
    if (open && open.speaker === speaker && !endsBefore(word, open)) {
      open.words.push(word);
      open.end = word.end;
    } else segments.push({ ...word, speaker, words: [word] });
  }
  return segments.map((segment) => ({ ...segment, text: joinPieces(segment.words.map(({ text }) => text)) }));
}

function endsBefore(word: TimedText, { start, end, words = [] }: Segment): boolean {
  const endsSentence = /[.!?。！？؟।]["”»]?\s*$/.test(words.at(-1)?.text.slice(-8) ?? "");
  return endsSentence || word.start - end > maxPauseSeconds || word.end - start > maxSegmentSeconds;
}

/** For a vendor that lists words apart from segments. Each word goes to the segment that is nearest its middle. */
export function withWords(segments: readonly Segment[], words: readonly TimedText[]): Segment[] {
  if (segments.length === 0) return segmentsOf(words);
  const filled = segments.map((segment) => ({ ...segment, words: [] as TimedText[] }));
  const borders = segments.slice(1).map((next, index) => ((segments[index]?.end ?? 0) + next.start) / 2);
  let index = 0;
  for (const word of words) {
    while ((word.start + word.end) / 2 > (borders[index] ?? Infinity)) index++;
    filled[index]?.words.push(word);
  }
  return filled;
}
