import type { Segment } from "../reading.ts";

const languagesWithoutSpaces = ["zh", "yue", "ja", "th", "lo", "km", "my"];

/** Numbers the speakers from 1 in order of first speech, whatever labels they came with. */
export function withSpeakers(segments: readonly Segment[]): Segment[] {
  const labels = [...new Set(segments.flatMap(({ speaker }) => speaker ?? []))];
  return segments.map((segment) =>
    segment.speaker === undefined ? segment : { ...segment, speaker: String(labels.indexOf(segment.speaker) + 1) },
  );
}

/** One text from its pieces, with a `Speaker 1: ` line for each turn. `language` is for pieces that name none. */
export function joinSpeech(pieces: readonly Segment[], language: string | undefined): string {
  const isUnspaced = (piece: Segment): boolean => languagesWithoutSpaces.includes(piece.language ?? language ?? "");
  let speaker: string | undefined;
  const texts = pieces.map((piece, index) => {
    const isNewTurn = piece.speaker !== undefined && piece.speaker !== speaker;
    speaker = piece.speaker ?? speaker;
    if (isNewTurn) return `\nSpeaker ${speaker}: ${piece.text}`;
    return isUnspaced(piece) && isUnspaced(pieces[index - 1] ?? piece) ? piece.text : ` ${piece.text}`;
  });
  return texts.join("").trim();
}
