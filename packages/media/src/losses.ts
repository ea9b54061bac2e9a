import type { Loss } from "@mediabus/core/loss";

/** What is wrong with one of the files that were joined end to end. Most files are one piece. */
export interface Faults {
  isCutShort?: boolean;
  isDamaged?: boolean;
  unreadTracks?: number;
  /** How much longer its header says that it is. */
  lackedSeconds?: number;
}

/** On the player's clock. */
export type PlacedPiece = Faults & { start: number; end: number };

type Subject = "recording" | "video";

const maxNamedPieces = 8;

export function lossesOfPieces(subject: Subject, pieces: readonly PlacedPiece[], hasUnreadPieces: boolean): Loss[] {
  const faulty = pieces.filter(({ isCutShort, isDamaged }) => isCutShort || isDamaged);
  const unreadTracks = pieces.reduce((total, piece) => total + (piece.unreadTracks ?? 0), 0);
  const losses =
    faulty.length > maxNamedPieces
      ? [damage(subject, { start: faulty[0]?.start ?? 0, end: faulty.at(-1)?.end ?? 0 }, true)]
      : faulty.map((piece) =>
          piece.isCutShort ? cut(subject, piece, piece === pieces.at(-1)) : damage(subject, piece, pieces.length > 1),
        );
  if (hasUnreadPieces) {
    const message = `The ${subject} is several files joined together, and not all of them could be read.`;
    losses.push({ code: "damaged", message });
  }
  if (unreadTracks > 0) {
    losses.push({
      code: "unreadSound",
      message: `${unreadTracks} of the ${subject}'s sound tracks could not be read.`,
    });
  }
  return losses;
}

/** Where a decoder complains too, that may be of the last packet or of any other. */
function cut(subject: Subject, { end, isDamaged, lackedSeconds }: PlacedPiece, isLast: boolean): Loss {
  const fault = isDamaged ? "cut short or damaged" : "cut short";
  const start = toHundredths(end);
  if (!isLast)
    return { code: "damaged", message: `One of the ${subject}'s joined files is ${fault}.`, start, end: start };
  const message = `The ${subject} is ${fault}: only ${end.toFixed(1)} s of it could be read.`;
  return { code: "damaged", message, start, ...(lackedSeconds && { end: toHundredths(end + lackedSeconds) }) };
}

function damage(subject: Subject, { start, end }: PlacedPiece, isOneOfSeveral: boolean): Loss {
  const message = `The ${subject} is damaged: some of it could not be decoded.`;
  return { code: "damaged", message, ...(isOneOfSeveral && { start: toHundredths(start), end: toHundredths(end) }) };
}

const toHundredths = (seconds: number): number => Math.round(seconds * 100) / 100;

/** A model whose tokens are bytes can write half a character. U+FFFD then stays in the text, to show where. */
export function lossesOfCharacters(text: string): Loss[] {
  if (text.isWellFormed() && !text.includes("\uFFFD")) return [];
  return [{ code: "unreadText", message: "Some characters could not be made out, and each stands as \uFFFD." }];
}
