import type { Loss } from "@mediabus/core/loss";
import type { Reading, Segment, TimedText } from "@mediabus/core/reading";
import { lossesOver } from "../losses.ts";
import type { Recording } from "./decode.ts";
import { framesPerSecond, speechThreshold } from "./loudness.ts";

/** Longer than the silence inside a word, as before a "p". */
const pauseSeconds = 0.15;
/** A model may make several short words of a broken one, and time them this long before the break. */
const slackSeconds = 0.45;

const leftOut: Loss = {
  code: "unreadSound",
  message: "A word or two were left out, since the sound breaks off in mid-speech.",
};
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
  return breaks.filter(isInSpeech).reduce(withoutWordsAt, reading);
}

function withoutWordsAt(reading: Reading, time: number): Reading {
  const { text, segments = [], losses = [] } = reading;
  const segment = segments.findLast(({ start }) => start < time);
  const isNear = ({ start, end }: TimedText): boolean => start < time && end > time - slackSeconds;
  if (segment && !(segment.words ?? [segment]).some(isNear)) return reading;
  const broken = segment?.words?.filter(isNear) ?? [];
  if (
    !segment ||
    !broken[0] ||
    !text.includes(segment.text) ||
    broken.some((word) => !segment.text.includes(word.text))
  ) {
    return { ...reading, losses: [...losses, ...lossesOver([{ start: time, end: time }], doubted)] };
  }

  const words = segment.words?.filter((word) => !isNear(word)) ?? [];
  const said = broken.reduceRight((rest, word) => replacingLast(rest, word.text, ""), segment.text);
  const mended: Segment[] = words.slice(-1).map(({ end }) => ({ ...segment, end, text: said, words }));
  return {
    ...reading,
    text: replacingLast(text, segment.text, mended[0]?.text ?? ""),
    segments: segments.toSpliced(segments.indexOf(segment), 1, ...mended),
    losses: [...losses, ...lossesOver([{ start: broken[0].start, end: time }], leftOut)],
  };
}

function replacingLast(text: string, old: string, replacement: string): string {
  const at = text.lastIndexOf(old);
  return (text.slice(0, at) + replacement).trimEnd() + text.slice(at + old.length);
}
