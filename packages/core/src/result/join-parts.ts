import type { Segment, TimedText } from "../reading.ts";
import { attemptsOfParts, type Finding, remarksOf, withinMaxChars } from "./finding.ts";
import { joinSpeech, withSpeakers } from "./speakers.ts";

type Part = Finding & { start: number; end: number; voice?: number };

const drifting =
  "Speakers were told apart in each part of the recording by itself, so a number may not mean the same person throughout.";

/** One recording from its parts. A part that could not be read is marked as a gap, and the rest is kept. */
export function joinParts(
  recording: Finding,
  parts: Part[],
  maxChars: number | undefined,
  tellsSpeakers: boolean,
): Finding {
  const attempts = attemptsOfParts(recording, parts);
  const read = parts.filter(({ text }) => text);
  const lost = parts.filter(({ verdict }) => verdict && verdict.reason !== "noSpeech");
  if (!read[0]) return { verdict: (lost[0] ?? parts[0])?.verdict, ...recording, attempts };

  const gaps = lost.map(({ start, end, verdict }) => ({ start, end, reason: verdict?.reason ?? "" })).sort(byStart);
  const marks = gaps.map(({ start, end }) => ({ start, end, text: `[gap ${clock(start)}-${clock(end)}]` }));
  const placed = read.flatMap((part) => placedSegments(part, tellsSpeakers)).sort(byStart);
  const segments = withSpeakers(placed);
  const hasVoices = read.some(({ voice }) => voice !== read[0]?.voice);
  const hasSpeakers = segments.some(({ speaker }) => speaker);
  // Voices overlap, so their texts are merged by segment. Otherwise each part's own text is the truer one.
  const pieces =
    hasVoices || hasSpeakers
      ? segments
      : read.map(({ start, end, language, text = "" }) => ({ start, end, language, text }));
  const language = mostWritten(read, "language");
  const cut = withinMaxChars(joinSpeech([...pieces, ...marks].sort(byStart), language), maxChars, false);
  const isDrifting = read.filter((part) => part.segments?.some(({ speaker }) => speaker)).length > 1 && !hasVoices;
  return {
    text: cut.text,
    language,
    model: mostWritten(read, "model"),
    cached: read.every(({ cached }) => cached) || undefined,
    durationSeconds: recording.durationSeconds,
    segments: hasSpeakers || read.some((part) => part.segments) ? segments : undefined,
    gaps: gaps.length > 0 ? gaps : undefined,
    ...remarksOf(recording, ...parts, { warnings: gapWarnings(lost), notices: isDrifting ? [drifting] : [] }, cut),
    attempts,
  };
}

const byStart = (a: { start: number }, b: { start: number }): number => a.start - b.start;

function gapWarnings(lost: Part[]): string[] {
  return [...Map.groupBy(lost, ({ verdict }) => verdict?.reason)].map(([reason, parts]) => {
    const seconds = Math.round(parts.reduce((sum, { start, end }) => sum + end - start, 0));
    return `${seconds} s of the recording went unread (${reason}): see gaps. A retry reads only those. ${parts[0]?.verdict?.message}`;
  });
}

function mostWritten(read: Part[], field: "language" | "model"): string | undefined {
  const share = (value: string): number =>
    read.reduce((sum, part) => sum + (part[field] === value ? (part.text?.length ?? 0) : 0), 0);
  return [...new Set(read.flatMap((part) => part[field] ?? []))].sort((a, b) => share(b) - share(a))[0];
}

/** A part from an entry that gives no times is one segment, so that subtitles lose no words. */
function placedSegments({ start, end, text = "", segments, voice }: Part, tellsSpeakers: boolean): Segment[] {
  const place = (seconds: number): number => Math.round(Math.min(start + seconds, end) * 1000) / 1000;
  const placed = <Timed extends TimedText>(timed: Timed): Timed => ({
    ...timed,
    start: place(timed.start),
    end: place(timed.end),
  });
  return (segments ?? [{ start: 0, end: end - start, text }]).map(({ words, speaker, ...segment }: Segment) => ({
    ...placed(segment),
    ...(words && { words: words.map(placed) }),
    ...(tellsSpeakers && (voice !== undefined || speaker) && { speaker: `${voice} ${speaker ?? "1"}` }),
  }));
}

function clock(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(11, 19);
}
