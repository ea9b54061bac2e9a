import type { Loss } from "../loss.ts";
import type { TimedText } from "../reading.ts";
import { attemptsOfParts, type Finding, isRead, remarksOf } from "./finding.ts";
import { passagesOf, textOf } from "./passages.ts";
import { joinSpeech, numbered } from "./speakers.ts";
import { type Placed, type ToldSpeakers, withLabels } from "./told-speakers.ts";
import { unreadLoss } from "./why-unread.ts";

export type Part = Finding & { start: number; end: number; voice?: number };

const drifting =
  "Speakers were told apart in each part of the recording by itself, so a number may not mean the same person throughout.";

export const withoutTimes: Loss = {
  code: "unknownSpeakers",
  message: "It is not known who says what, since the transcript came with no times.",
  advice: "Put a model that gives times in the audio chain.",
};

const outOfTurn: Loss = {
  code: "doubtful",
  message: "Each voice was read apart and came with no times, so one's words follow the other's, not in their turns.",
  advice: withoutTimes.advice,
};

/** One recording from its parts. A part that could not be read is marked as a gap, and the rest is kept. */
export function joinParts(recording: Finding, parts: Part[], tellsSpeakers: boolean, told?: ToldSpeakers): Finding {
  const attempts = attemptsOfParts(recording, parts);
  const read = parts.filter(isRead);
  const lost = parts.filter(({ verdict }) => verdict && verdict.reason !== "noSpeech");
  if (!read[0]) return { ...recording, verdict: (lost[0] ?? parts[0])?.verdict, attempts };

  const gaps = lost.map(({ start, end, verdict }) => ({ start, end, reason: verdict?.reason ?? "" })).sort(byStart);
  const marks = gaps.map(({ start, end }) => ({ start, end, text: `[gap ${clock(start)}-${clock(end)}]` }));
  const placed = placedSegments(parts).map((segment) => (tellsSpeakers ? segment : { ...segment, voice: undefined }));
  const { segments, speakerNames } = numbered(withLabels(placed, told).sort(byStart), told?.names);
  const untimed = told ? placed.filter(({ isUntimed, voice }) => isUntimed && voice === undefined) : [];
  const hasVoices = read.some(({ voice }) => voice !== read[0]?.voice);
  const hasSpeakers = segments.some(({ speaker }) => speaker);
  // Voices overlap, so their texts are merged by segment. Otherwise each part's own text is the truer one.
  const pieces =
    hasVoices || hasSpeakers
      ? segments
      : read.map(({ start, end, language, passages }) => ({ start, end, language, text: textOf(passages) }));
  const isOutOfTurn = hasVoices && !tellsSpeakers && placed.some(({ isUntimed }) => isUntimed);
  const language = mostWritten(read, "language");
  const isDrifting =
    read.filter((part) => part.segments?.some(({ speaker }) => speaker)).length > 1 && !hasVoices && !told;
  return {
    passages: passagesOf("transcript", joinSpeech([...pieces, ...marks].sort(byStart), language)),
    language,
    model: mostWritten(read, "model"),
    cached: read.every(({ cached }) => cached) || undefined,
    durationSeconds: recording.durationSeconds,
    segments: hasSpeakers || read.some((part) => part.segments) ? segments : undefined,
    speakerNames,
    gaps: gaps.length > 0 ? gaps : undefined,
    ...remarksOf(recording, ...parts.map(onRecordingsClock), {
      losses: [
        ...gapLosses(lost),
        ...untimed.map(({ start, end }) => ({ ...withoutTimes, start, end })),
        ...(isOutOfTurn ? [outOfTurn] : []),
      ],
      notices: isDrifting ? [drifting] : [],
    }),
    attempts,
  };
}

const byStart = (a: { start: number }, b: { start: number }): number => a.start - b.start;

/** Neighbours that were lost for one reason are one loss. */
function gapLosses(lost: Part[]): Loss[] {
  const runs: Part[] = [];
  for (const part of lost) {
    const last = runs.at(-1);
    const goesOn =
      last?.end === part.start && last.voice === part.voice && last.verdict?.reason === part.verdict?.reason;
    if (goesOn) last.end = part.end;
    else runs.push({ ...part });
  }
  return runs.flatMap(({ start, end, verdict }) =>
    verdict ? { ...unreadLoss("unreadSound", "A stretch of the recording", verdict), start, end } : [],
  );
}

function onRecordingsClock(part: Part): Part {
  const losses = part.losses?.map((loss) =>
    loss.start === undefined
      ? loss
      : { ...loss, start: placeIn(part, loss.start), end: placeIn(part, loss.end ?? Infinity) },
  );
  return { ...part, losses };
}

function placeIn({ start, end }: Part, seconds: number): number {
  return Math.round(Math.min(start + seconds, end) * 1000) / 1000;
}

function mostWritten(read: Part[], field: "language" | "model"): string | undefined {
  const share = (value: string): number =>
    read.reduce((sum, part) => sum + (part[field] === value ? textOf(part.passages).length : 0), 0);
  return [...new Set(read.flatMap((part) => part[field] ?? []))].sort((a, b) => share(b) - share(a))[0];
}

/** A part from an entry that gives no times is one segment, so that subtitles lose no words. */
export function placedSegments(parts: readonly Part[]): Placed[] {
  const all = parts.filter(isRead).flatMap((part, index) => {
    const { start, end, passages, voice } = part;
    const placed = <Timed extends TimedText>(timed: Timed): Timed => ({
      ...timed,
      start: placeIn(part, timed.start),
      end: placeIn(part, timed.end),
    });
    const segments: Placed[] = part.segments ?? [
      { start: 0, end: end - start, text: textOf(passages), isUntimed: true },
    ];
    return segments.map(({ words, ...segment }) => ({
      ...placed(segment),
      ...(words && { words: words.map(placed) }),
      part: index,
      voice,
    }));
  });
  return all.sort(byStart);
}

function clock(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(11, 19);
}
