import type { Segment } from "../reading.ts";

const languagesWithoutSpaces = ["zh", "yue", "ja", "th", "lo", "km", "my"];

/** Numbers the speakers from 1 in order of first speech, whatever labels they came with. `names` are by label. */
export function numbered(
  segments: readonly Segment[],
  names: Record<string, string> = {},
): { segments: Segment[]; speakerNames?: Record<string, string> } {
  const labels = [...new Set(segments.flatMap(({ speaker }) => speaker ?? []))];
  const numberOf = (label: string): string => String(labels.indexOf(label) + 1);
  const known = Object.entries(names).flatMap(([label, name]) =>
    labels.includes(label) ? [[numberOf(label), name]] : [],
  );
  return {
    segments: segments.map((one) => (one.speaker === undefined ? one : { ...one, speaker: numberOf(one.speaker) })),
    ...(known.length > 0 && { speakerNames: Object.fromEntries(known) }),
  };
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
