import type { Segment, TimedText } from "../reading.ts";

/** The usual limits of broadcast subtitles. */
const maxLineChars = 42;
const maxCueSeconds = 7;
const pauseSeconds = 1;

interface Cue {
  start: number;
  end: number;
  lines: string[];
}

/** A word, and where it starts in its segment's text. */
type Word = TimedText & { at: number };

/** A segment as cues of at most two lines, broken by its words' times. Without those it is one cue. */
export function cuesOf({ start, end, text, words = [] }: Segment): Cue[] {
  // A blank line would end the cue.
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const located = locate(words, line);
  if (!located[0]) return line ? [{ start, end, lines: [line] }] : [];

  const cues: Cue[] = [];
  let [from, lines] = [0, [] as string[]];
  let first = located[0];
  for (const [index, word] of located.entries()) {
    const next = located[index + 1];
    const nextEndsAt = located[index + 2]?.at ?? line.length;
    const isOver = !next || next.start - word.end > pauseSeconds || next.end - first.start > maxCueSeconds;
    if (!isOver && line.slice(from, nextEndsAt).trim().length <= maxLineChars) continue;
    lines.push(line.slice(from, next?.at).trim());
    from = next?.at ?? line.length;
    if (!isOver && lines.length < 2) continue;
    cues.push({ start: first.start, end: word.end, lines });
    [first, lines] = [next ?? first, []];
  }
  return cues;
}

/** Lines are cut from the segment's own text, since some vendors' words lack their punctuation. */
export function locate(words: readonly TimedText[], line: string): Word[] {
  let from = 0;
  return words.flatMap((word) => {
    const found = word.text.trim() ? line.indexOf(word.text.trim(), from) : -1;
    if (found === -1) return [];
    // An opening quote or bracket stays with its word.
    const space = line.lastIndexOf(" ", found);
    const at = space >= from ? space + 1 : found;
    from = found + word.text.trim().length;
    return [{ ...word, at }];
  });
}
