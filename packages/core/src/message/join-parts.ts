import type { Segment } from "../reading.ts";
import { cutText } from "../text.ts";
import type { Finding } from "./finding.ts";

type Part = Finding & { start: number; end: number };

const languagesWithoutSpaces = ["zh", "yue", "ja", "th", "lo", "km", "my"];

/** One recording from its parts, in order. A part that could not be read is marked as a gap, and the rest is kept. */
export function joinParts(recording: Finding, parts: Part[], maxChars: number | undefined): Finding {
  const attempts = [
    ...recording.attempts,
    ...parts.flatMap((part, index) => part.attempts.map((attempt) => ({ ...attempt, part: index + 1 }))),
  ];
  const read = parts.filter(({ text }) => text);
  const lost = parts.filter(({ verdict }) => verdict && verdict.reason !== "noSpeech");
  if (!read[0]) return { verdict: (lost[0] ?? parts[0])?.verdict, ...recording, attempts };

  const language = mainLanguage(read);
  const text = parts
    .flatMap((part) => part.text ?? (lost.includes(part) ? `[gap ${clock(part.start)}-${clock(part.end)}]` : []))
    .join(languagesWithoutSpaces.includes(language ?? "") ? "" : " ");
  const gaps = lost.map(({ start, end, verdict }) => ({ start, end, reason: verdict?.reason ?? "" }));
  return {
    text: cutText(text, maxChars),
    language,
    model: read[0].model,
    cached: read.every(({ cached }) => cached) || undefined,
    segments: read.some(({ segments }) => segments) ? read.flatMap(placedSegments) : undefined,
    gaps: gaps.length > 0 ? gaps : undefined,
    ...recording,
    attempts,
  };
}

/** Parts differ only where the first could not settle the language. */
function mainLanguage(read: Part[]): string | undefined {
  const languages = read.flatMap(({ language }) => language ?? []);
  const share = (language: string): number =>
    read.reduce((sum, part) => sum + (part.language === language ? (part.text?.length ?? 0) : 0), 0);
  return [...new Set(languages)].sort((a, b) => share(b) - share(a))[0];
}

/** A part from an engine that gives no times is one segment, so that subtitles lose no words. */
function placedSegments({ start, end, text = "", segments }: Part): Segment[] {
  const place = (seconds: number): number => Math.round(Math.min(start + seconds, end) * 1000) / 1000;
  return (segments ?? [{ start: 0, end: end - start, text }]).map((segment) => ({
    start: place(segment.start),
    end: place(segment.end),
    text: segment.text,
  }));
}

function clock(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(11, 19);
}
