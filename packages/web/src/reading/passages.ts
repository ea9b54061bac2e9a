import type { AttachmentResult, Gap } from "@mediabus/core/events/message-events";
import type { Segment } from "@mediabus/core/reading";

/** A paragraph of one speaker's, or a stretch that was not read. */
export interface Passage {
  start: number;
  segments: Segment[];
  speaker?: string;
  /** Another speaker, or none, came before. */
  isNewTurn: boolean;
  gap?: Gap;
}

/** A word, and where it stands in its segment's text. */
interface Word {
  start: number;
  from: number;
  to: number;
}

const pauseSeconds = 2;
const longPassageChars = 280;
/** A player that is sent to a time may stop just short of it. */
const slackSeconds = 0.02;

export function passagesOf(attachment: Pick<AttachmentResult, "segments" | "gaps" | "losses">): Passage[] {
  const { segments = [] } = attachment;
  const gaps = unreadStretches(attachment);
  const passages: Passage[] = [];
  for (const piece of [...segments, ...gaps].sort((a, b) => a.start - b.start)) {
    const { start } = piece;
    const last = passages.at(-1);
    if (!("text" in piece)) passages.push({ start, segments: [], isNewTurn: false, gap: piece });
    else if (last && goesOn(last, piece)) last.segments.push(piece);
    else
      passages.push({ start, segments: [piece], speaker: piece.speaker, isNewTurn: piece.speaker !== last?.speaker });
  }
  return passages;
}

function goesOn({ segments, speaker }: Passage, next: Segment): boolean {
  const last = segments.at(-1);
  if (!last || speaker !== next.speaker || last.language !== next.language) return false;
  const chars = segments.reduce((sum, { text }) => sum + text.length, 0);
  return next.start - last.end < pauseSeconds && chars < longPassageChars;
}

/** The text shown is the segment's own, since some vendors' words lack their punctuation. */
/** A gap is a loss too, and also knows its reason. */
function unreadStretches({ gaps = [], losses = [] }: Pick<AttachmentResult, "gaps" | "losses">): Gap[] {
  const others = losses.flatMap(({ code, start, end }) => {
    const isUnread = (code === "unreadSound" || code === "damaged") && start !== undefined && end !== undefined;
    return isUnread && !gaps.some((gap) => gap.start < end && start < gap.end) ? { start, end, reason: "" } : [];
  });
  return [...gaps, ...others];
}

function wordsOf({ text, words = [] }: Segment): Word[] {
  let to = 0;
  return words.flatMap(({ start, text: word }) => {
    const from = word.trim() ? text.indexOf(word.trim(), to) : -1;
    if (from === -1) return [];
    to = from + word.trim().length;
    return [{ start, from, to }];
  });
}

export interface Position {
  passage: number;
  segment: number;
  /** Unset where words have no times. */
  word?: Word;
}

/** What was last begun at this time. In a pause, that is what came before it. */
export function positionAt(passages: Passage[], seconds: number): Position | undefined {
  const hasBegun = ({ start }: { start: number }): boolean => start <= seconds + slackSeconds;
  const passage = passages.findLastIndex(hasBegun);
  const segments = passages[passage]?.segments;
  if (!segments) return undefined;
  const segment = segments.findLastIndex(hasBegun);
  const words = segments[segment] ? wordsOf(segments[segment]) : [];
  return { passage, segment, word: words.findLast(hasBegun) ?? words[0] };
}

/** When the word before or after the one at `seconds` starts. With no words' times, it goes by sentences. */
export function stepFrom(passages: Passage[], seconds: number, step: 1 | -1): number | undefined {
  const starts = passages.flatMap(({ segments }) =>
    segments.flatMap(({ start, words }) => (words?.length ? words.map((word) => word.start) : start)),
  );
  const distinct = [...new Set(starts)];
  const current = distinct.findLastIndex((start) => start <= seconds + slackSeconds);
  return distinct[Math.max(current, 0) + step];
}

/** When the character at `offset` of a segment's text is said. */
export function timeAt(segment: Segment, offset: number): number {
  return wordsOf(segment).findLast(({ from }) => from <= offset)?.start ?? segment.start;
}

/** Parakeet's confidence runs higher than Whisper's for the same share of errors. */
export function doubtLimitOf(model = ""): number {
  return model.includes("parakeet") ? 0.9 : 0.75;
}

/** There are six colours for speakers. */
export function speakerClass(speaker = "1"): string {
  return `speaker-${(Number(speaker) - 1) % 6 || 0}`;
}
