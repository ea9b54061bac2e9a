import type { Reading, Segment } from "@mediabus/core/reading";
import { spokenThreshold } from "@mediabus/media/audio/likeness";
import { framesPerSecond } from "@mediabus/media/audio/loudness";
import { type Sound, secondsOf } from "@mediabus/media/audio/sound";
import type { Span } from "@mediabus/media/losses";
import { eld } from "eld/extrasmall";

/** A translation has its own order of words, so less sound than this without any is no sign that speech was skipped. */
const leastSkippedSeconds = 1.5;
/** English that is full of foreign names still scores above this share of the best language. */
const maxEnglishShare = 0.8;

/** What lies between two English sentences of a translation. */
export interface Untranslated extends Span {
  /** Those that were left in another language. With none, the sound there has no words. */
  segments: Segment[];
  language?: string;
}

/** Whisper takes a window for one language. Speech in another it then writes down as it is, or passes over. */
export function findUntranslated({ segments = [], losses = [] }: Reading, sound: Sound): Untranslated[] {
  const threshold = spokenThreshold(sound);
  const isSkipped = ({ start, end }: Span): boolean => {
    const isNamed = losses.some(
      (loss) => loss.code === "unreadSound" && (loss.start ?? end) < end && (loss.end ?? start) > start,
    );
    const levels = sound.levels.subarray(start * framesPerSecond, end * framesPerSecond);
    return !isNamed && levels.filter((level) => level > threshold).length >= leastSkippedSeconds * framesPerSecond;
  };

  const foreign = foreignAmong(segments);
  const english = segments.filter((segment) => !foreign.has(segment));
  return [...english, undefined].flatMap((next, index) => {
    const [from, to] = [english[index - 1]?.end ?? 0, next?.start ?? secondsOf(sound)];
    const own = [...foreign.keys()].filter(({ start }) => start >= from && start < to);
    const span = { start: index > 0 ? pauseAfter(from, sound) : from, end: to };
    return own[0] || isSkipped(span) ? { ...span, segments: own, language: own[0] && foreign.get(own[0]) } : [];
  });
}

/** A word's sound goes on past its time, and a model would make another word of that. */
function pauseAfter(seconds: number, { levels }: Sound): number {
  const first = Math.floor(seconds * framesPerSecond);
  const near = levels.subarray(first, first + framesPerSecond / 2);
  return (first + Math.max(near.indexOf(Math.min(...near)), 0)) / framesPerSecond;
}

/** Each with its language. A short sentence says too little, so neighbours that may be foreign are judged together. */
export function foreignAmong(segments: readonly Segment[]): Map<Segment, string> {
  const runs: Segment[][] = [[]];
  for (const segment of segments) {
    if (eld.detect(segment.text).language === "en") runs.push([]);
    else runs.at(-1)?.push(segment);
  }
  return new Map(
    runs.flatMap((run) => {
      const found = eld.detect(run.map(({ text }) => text).join(" "));
      const { en = 0, [found.language]: best = 0 } = found.getScores();
      return found.isReliable() && en < maxEnglishShare * best ? run.map((one) => [one, found.language] as const) : [];
    }),
  );
}
