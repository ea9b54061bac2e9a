import type { Loss } from "@mediabus/core/loss";
import type { Reading, Segment } from "@mediabus/core/reading";
import { lossesOver } from "../losses.ts";
import type { Recording } from "./decode.ts";
import { framesPerSecond, speechThreshold } from "./loudness.ts";

/** Longer than the silence inside a word, as before a "p". */
const pauseSeconds = 0.15;
/** A model's word may end this long before its sound does. */
const slackSeconds = 0.4;

const leftOut: Loss = { code: "unreadSound", message: "A word was left out, since the sound breaks off inside it." };
const doubted: Loss = {
  code: "doubtful",
  message: "The sound breaks off in mid-speech, so the word there may be wrong.",
};

/** A model makes a whole word of half of one. That is taken out where words have times, and doubted where not. */
export function withoutBrokenWords(
  reading: Reading,
  { breaks, levels }: Pick<Recording, "breaks" | "levels">,
): Reading {
  const isInSpeech = (time: number): boolean => {
    const threshold = speechThreshold(levels);
    const last = levels.subarray(Math.max(time - pauseSeconds, 0) * framesPerSecond, time * framesPerSecond);
    return last.some((level) => level > threshold);
  };
  return breaks.filter(isInSpeech).reduce(withoutWordAt, reading);
}

function withoutWordAt(reading: Reading, time: number): Reading {
  const { text, segments = [], losses = [] } = reading;
  const segment = segments.findLast(({ start }) => start < time);
  const word = segment?.words?.findLast(({ start }) => start < time);
  if (segment && (word ?? segment).end < time - slackSeconds) return reading;
  if (!segment || !word || !segment.text.includes(word.text) || !text.includes(segment.text)) {
    return { ...reading, losses: [...losses, ...lossesOver([{ start: time, end: time }], doubted)] };
  }

  const words = segment.words?.filter((other) => other !== word) ?? [];
  const said = replacingLast(segment.text, word.text, "");
  const mended: Segment[] = words.slice(-1).map(({ end }) => ({ ...segment, end, text: said, words }));
  return {
    ...reading,
    text: replacingLast(text, segment.text, mended[0]?.text ?? ""),
    segments: segments.toSpliced(segments.indexOf(segment), 1, ...mended),
    losses: [...losses, ...lossesOver([{ start: word.start, end: time }], leftOut)],
  };
}

function replacingLast(text: string, old: string, replacement: string): string {
  const at = text.lastIndexOf(old);
  return (text.slice(0, at) + replacement).trimEnd() + text.slice(at + old.length);
}
