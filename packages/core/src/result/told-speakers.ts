import * as z from "zod";
import type { Segment, TimedText } from "../reading.ts";
import { locate } from "./cues.ts";

/** All that is kept of telling voices apart. Nothing in it says how anyone sounds. */
export const ToldSpeakers = z.object({
  /** A number for each of a recording's timed words. */
  speakers: z.array(z.number()),
  /** The names of those among them whom the sender knows. */
  names: z.record(z.string(), z.string()),
});
export type ToldSpeakers = z.infer<typeof ToldSpeakers>;

/** A segment on its recording's clock. Its `speaker` is a label that holds only within its part. */
export interface Placed extends Segment {
  part?: number;
  /** Its track or channel. */
  voice?: number;
  /** It is a whole part's text, from an entry that gives no times. */
  isUntimed?: boolean;
}

export type SpokenWord = TimedText & { voice?: number };

export function timedWordsOf(segments: readonly Placed[]): SpokenWord[] {
  return segments.flatMap((segment) =>
    piecesOf(segment).map(({ start, end, text }) => ({ start, end, text: text.trim(), voice: segment.voice })),
  );
}

/** A segment's text, cut at its words, since some vendors' words lack their punctuation. Without words it is one piece. */
function piecesOf({ start, end, text, words = [], isUntimed }: Placed): TimedText[] {
  const located = locate(words, text);
  if (!located[0]) return isUntimed ? [] : [{ start, end, text }];
  return located.map((word, index) => ({ ...word, text: text.slice(index && word.at, located[index + 1]?.at) }));
}

/** Gives segments a label that holds throughout, and cuts them where the speaker changes. A vendor's own turns are kept. */
export function withLabels(segments: readonly Placed[], told: ToldSpeakers | undefined): Segment[] {
  const numbers = (told?.speakers ?? []).values();
  const heard = segments.map((segment) => ({
    segment,
    pieces: told ? piecesOf(segment).map((piece) => ({ ...piece, speaker: String(numbers.next().value) })) : [],
  }));
  const ours = matchedLabels(heard);
  return heard.flatMap((one): Segment[] => {
    const { part, voice, isUntimed, ...segment } = one.segment;
    if (segment.speaker === undefined && one.pieces.length > 0) return turnsOf(segment, one.pieces);
    if (segment.speaker === undefined && voice === undefined) return [segment];
    return [{ ...segment, speaker: ours.get(labelInPart(one.segment)) ?? `${voice} ${segment.speaker ?? "1"}` }];
  });
}

interface Heard {
  segment: Placed;
  pieces: (TimedText & { speaker: string })[];
}

const labelInPart = ({ part, speaker }: Placed): string => `${part} ${speaker}`;

/** Ours for each of a vendor's labels, by the speech that they share. Two people of one part stay two. */
function matchedLabels(heard: Heard[]): Map<string, string> {
  const pieces = heard.flatMap(({ segment, pieces }) =>
    segment.speaker === undefined
      ? []
      : pieces.map((piece) => ({ ...piece, theirs: labelInPart(segment), part: segment.part })),
  );
  const shares = [...Map.groupBy(pieces, ({ theirs, speaker }) => `${theirs} ${speaker}`).values()].flatMap((same) =>
    same[0] ? { ...same[0], seconds: same.reduce((total, { start, end }) => total + end - start, 0) } : [],
  );
  const [matched, taken] = [new Map<string, string>(), new Set<string>()];
  for (const { theirs, part, speaker } of shares.sort((a, b) => b.seconds - a.seconds)) {
    if (matched.has(theirs) || taken.has(`${part} ${speaker}`)) continue;
    matched.set(theirs, speaker);
    taken.add(`${part} ${speaker}`);
  }
  return matched;
}

function turnsOf(segment: Segment, pieces: Heard["pieces"]): Segment[] {
  const turns: Heard["pieces"] = [];
  for (const piece of pieces) {
    const last = turns.at(-1);
    if (last?.speaker === piece.speaker) Object.assign(last, { end: piece.end, text: last.text + piece.text });
    else turns.push({ ...piece });
  }
  if (turns.length === 1) return [{ ...segment, speaker: turns[0]?.speaker }];
  return turns.map(({ start, end, text, speaker }, index) => {
    const [from, to] = [index === 0 ? -Infinity : start, turns[index + 1]?.start ?? Infinity];
    const words = segment.words?.filter((word) => word.start >= from && word.start < to);
    return { ...segment, start, end, text: text.trim(), speaker, words };
  });
}
