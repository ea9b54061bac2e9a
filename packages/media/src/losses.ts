import type { Loss } from "@mediabus/core/loss";

/** What is wrong with one of the files that were joined end to end. Most files are one piece. */
export interface Faults {
  isCutShort?: boolean;
  isDamaged?: boolean;
  /** Whether it is known to go on behind the damage. */
  resumes?: boolean;
  lacksStart?: boolean;
  /** How long it goes on before its first picture that can be decoded, where it has earlier ones. */
  blindSeconds?: number;
  unreadTracks?: number;
  dubs?: Dub[];
  /** It is a video behind a recording, or has a second picture track. */
  hasUnreadPictures?: boolean;
  hasSubtitles?: boolean;
  /** A voice was taken out from under another, whose traces a model may make words of. */
  hasUnmixedVoice?: boolean;
  /** How much longer its header says that it is. */
  lackedSeconds?: number;
}

/** A sound track that was left out on the word of its tags, which cannot tell that it says the same. */
export interface Dub {
  /** Among the sound tracks, from 1. */
  number: number;
  language?: string;
}

/** On the player's clock. */
export type PlacedPiece = Faults & Span;

type Subject = "recording" | "video";

export interface Span {
  start: number;
  end: number;
}

/** More are told as one loss, from the first of them to the last. */
const maxNamedPlaces = 8;

/** The same loss at each of these places, which are in order. */
export function lossesOver(spans: readonly Span[], loss: Loss): Loss[] {
  const named = spans.length > maxNamedPlaces ? [{ start: spans[0]?.start ?? 0, end: spans.at(-1)?.end ?? 0 }] : spans;
  return named.map(({ start, end }) => ({ ...loss, start: toHundredths(start), end: toHundredths(end) }));
}

const morePictures: Loss = {
  code: "unreadFrames",
  message: "The file holds more video, whose pictures were not read.",
};
const subtitles: Loss = { code: "unreadText", message: "The file has a track of subtitles, which was not read." };
const unmixedVoice: Loss = {
  code: "doubtful",
  message: "One voice is heard only under another, so some of its words may be wrong.",
};

export function lossesOfPieces(subject: Subject, pieces: readonly PlacedPiece[], hasUnreadPieces: boolean): Loss[] {
  const unseen = pieces.filter(({ hasUnreadPictures }) => hasUnreadPictures);
  const losses = [...lostStarts(subject, pieces), ...damageIn(subject, pieces), ...lossesOver(unseen, morePictures)];
  if (pieces.some(({ hasUnmixedVoice }) => hasUnmixedVoice)) losses.push(unmixedVoice);
  if (pieces.some(({ hasSubtitles }) => hasSubtitles)) losses.push(subtitles);
  if (hasUnreadPieces) {
    const message = `The ${subject} is several files joined together, and not all of them could be read.`;
    losses.push({ code: "damaged", message });
  }
  const unreadTracks = pieces.reduce((total, piece) => total + (piece.unreadTracks ?? 0), 0);
  if (unreadTracks > 0) {
    const message = `${unreadTracks} of the ${subject}'s sound tracks could not be read.`;
    losses.push({ code: "unreadSound", message });
  }
  return [...losses, ...pieces.flatMap(({ dubs = [] }) => dubs.map(leftOut))];
}

function leftOut({ number, language = "" }: Dub): Loss {
  // The tag is anyone's text, so only a known language's name is repeated.
  const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  const name = /^(?!und)[a-z]{2,3}$/.test(language) && names.of(language);
  const message = `Sound track ${number}${name ? ` (${name})` : ""} was not read, since it seems to be a dub.`;
  return { code: "unreadSound", message };
}

function lostStarts(subject: Subject, pieces: readonly PlacedPiece[]): Loss[] {
  const late = pieces.flatMap(({ lacksStart, start }) => (lacksStart ? { start, end: start } : []));
  const blind = pieces.flatMap(({ blindSeconds = 0, start }) =>
    blindSeconds > 0 ? { start, end: start + blindSeconds } : [],
  );
  const what = pieces.length > 1 ? `one of the ${subject}'s joined files` : `the ${subject}`;
  return [
    ...lossesOver(late, { code: "damaged", message: `The start of ${what} is missing.` }),
    ...lossesOver(blind, { code: "unreadFrames", message: `The first frames of ${what} could not be decoded.` }),
  ];
}

function damageIn(subject: Subject, pieces: readonly PlacedPiece[]): Loss[] {
  const faulty = pieces.filter(({ isCutShort, isDamaged }) => isCutShort || isDamaged);
  const damage: Loss = { code: "damaged", message: `The ${subject} is damaged: some of it could not be decoded.` };
  if (faulty.length > maxNamedPlaces) return lossesOver(faulty, damage);
  return faulty.flatMap((piece) => {
    if (piece.isCutShort) return cut(subject, piece, piece === pieces.at(-1));
    return pieces.length > 1 ? lossesOver([piece], damage) : damage;
  });
}

/** Some formats show a cut only as a last packet that is damaged, so damage counts too, unless it lies earlier. */
export function mayBreakOff({ isCutShort, isDamaged, resumes }: Faults): boolean {
  return Boolean(isCutShort || (isDamaged && !resumes));
}

/** Where a decoder complains too, that may be of the last packet or of any other. */
function cut(subject: Subject, { end, isDamaged, lackedSeconds }: PlacedPiece, isLast: boolean): Loss {
  const fault = isDamaged ? "cut short or damaged" : "cut short";
  const start = toHundredths(end);
  if (!isLast)
    return { code: "damaged", message: `One of the ${subject}'s joined files is ${fault}.`, start, end: start };
  const message = `The ${subject} is ${fault}: only ${end.toFixed(1)} s of it could be read, and the rest is missing.`;
  return { code: "damaged", message, start, ...(lackedSeconds && { end: toHundredths(end + lackedSeconds) }) };
}

const toHundredths = (seconds: number): number => Math.round(seconds * 100) / 100;

/** A model whose tokens are bytes can write half a character. U+FFFD then stays in the text, to show where. */
export function lossesOfCharacters(text: string): Loss[] {
  if (text.isWellFormed() && !text.includes("\uFFFD")) return [];
  return [{ code: "unreadText", message: "Some characters could not be made out, and each stands as \uFFFD." }];
}
