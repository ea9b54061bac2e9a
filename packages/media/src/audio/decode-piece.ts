import { Failure, orFailure } from "@mediabus/core/failure";
import { clockOrigin, formatOf } from "../formats.ts";
import { maxFramePixels, maxSeconds } from "../limits.ts";
import type { Dub, Faults } from "../losses.ts";
import { lacksStart, type Piece } from "../pieces/pieces.ts";
import { probe, type Stream, soundTracksOf } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import { separateVoices } from "./crosstalk.ts";
import { decodeTrack, SeveralTracks, type Track, type TrackOptions } from "./decode-track.ts";
import { findWithin, isDubOf } from "./likeness.ts";
import { type Decoded, discard, holdsSpeech, type Sound } from "./sound.ts";
import { voiceOver } from "./talk-over.ts";

const maxTracks = 32;

interface PieceOptions {
  separateChannels: boolean;
  /** How long the pieces before it are. */
  elapsedSeconds: number;
}

export async function decodePiece(piece: Piece, options: PieceOptions, workspace: Workspace): Promise<Decoded> {
  const { contentType } = piece.source;
  if (contentType === "audio/silk") return (await import("./silk.ts")).decodeSilk(piece.source, workspace);

  const originOf = (first: number): number => {
    const origin = clockOrigin(contentType, first);
    if (options.elapsedSeconds === 0) return origin;
    // A later piece follows the last at once, unless its own clock counts from zero and puts it later still.
    return origin === 0 ? Math.min(first, options.elapsedSeconds) : first;
  };
  const trackOptions = { originOf, separateChannels: options.separateChannels };
  const track = await decodeTrack(piece, trackOptions, workspace).catch((error) => {
    if (!(error instanceof SeveralTracks)) throw error;
  });
  if (!track) return decodeTracks(piece, trackOptions, workspace);

  const { log, hasGaps, cancels, endSeconds, complaints } = track;
  const outlastsHeader = piece.overruns || log.hasJoin || endSeconds > (log.statedSeconds ?? endSeconds) + 0.5;
  return {
    ...faultsOf(piece, [track]),
    voices: await voicesOf(track, workspace),
    codec: log.codec,
    isPlain: !(hasGaps || cancels || outlastsHeader || log.hasSurround),
    cancelsInMono: cancels,
    hasOtherStreams: log.hasOtherStreams,
    complaints,
  };
}

/** Keeps each track that has speech of its own. Among dubs and copies that is the default one, so it goes first. */
async function decodeTracks(piece: Piece, options: TrackOptions, workspace: Workspace): Promise<Decoded> {
  const { streams, format } = await probe(piece.source, maxFramePixels, workspace);
  const rank = ({ disposition }: Stream): number => (disposition.dub ?? 0) - 2 * disposition.default;
  const listed = soundTracksOf(streams).sort((a, b) => rank(a) - rank(b));
  const originOf = (): number => options.originOf(format.start_time);

  const decoded: Track[] = [];
  const dubs: Dub[] = [];
  let kept: ListedTrack[] = [];
  let refusal = new Failure("unreadable", "None of the file's sound tracks can be decoded. Send another format.");
  for (const stream of listed.slice(0, maxTracks)) {
    const track = await orFailure(decodeTrack(piece, { ...options, originOf, index: stream.index }, workspace));
    if (track instanceof Failure) {
      if (track.reason !== "unreadable") throw track;
      refusal = track;
      continue;
    }
    decoded.push(track);
    const original = holdsSpeech(track.mixed) && kept.find((other) => isDubOf({ ...track, stream }, other));
    if (!original) kept = await withTrack(kept, { ...track, stream }, workspace);
    else if (!(await findWithin(original.mixed, track.mixed))) {
      dubs.push({ number: listed.filter(({ index }) => index <= stream.index).length, language: stream.tags.language });
    }
    // The first stays, to stand for a file that is silent throughout.
    if (decoded.length > 1 && kept.at(-1)?.stream !== stream) await discard([track.mixed, ...track.channels]);
  }
  if (!decoded[0]) throw refusal;

  const voices: Sound[] = [];
  for (const track of kept) voices.push(...(await voicesOf(track, workspace)));
  return {
    ...faultsOf(piece, decoded),
    ...(decoded.length < listed.length && { isCutShort: false, unreadTracks: listed.length - decoded.length }),
    voices: voices.length > 0 ? ((await separateVoices(voices, workspace)) ?? voices) : [decoded[0].mixed],
    dubs,
    hasUnmixedVoice: kept.some(({ isUnmixed }) => isUnmixed),
    isPlain: false,
  };
}

type ListedTrack = Track & { stream: Stream; isUnmixed?: boolean };

async function withTrack(kept: ListedTrack[], given: ListedTrack, workspace: Workspace): Promise<ListedTrack[]> {
  if (!holdsSpeech(given.mixed)) return kept;
  const only = (mixed: Sound, track: ListedTrack): ListedTrack => ({ ...track, mixed, channels: [], isUnmixed: true });
  const others: ListedTrack[] = [];
  let track = given;
  for (const other of kept) {
    const holdsOther = await findWithin(track.mixed, other.mixed);
    const overOther = holdsOther && (await voiceOver(track.mixed, other.mixed, holdsOther, workspace));
    if (overOther) {
      track = only(overOther, track);
      others.push(other);
      continue;
    }
    const isHeld = await findWithin(other.mixed, track.mixed);
    const overTrack = isHeld && (await voiceOver(other.mixed, track.mixed, isHeld, workspace));
    if (overTrack) others.push(only(overTrack, other));
    else if (isHeld) return kept;
    else if (!holdsOther) others.push(other);
  }
  return [...others, track];
}

async function voicesOf({ mixed, channels }: Track, workspace: Workspace): Promise<Sound[]> {
  const voices = await separateVoices(channels.filter(holdsSpeech), workspace);
  await discard(channels.filter((channel) => !voices?.includes(channel)));
  return voices ?? [mixed];
}

/** The file's structure has the last word where it has one, since ffmpeg takes some lengths from the bytes at hand. */
function faultsOf(piece: Piece, tracks: readonly Track[]): Faults {
  const { demuxer, kind } = formatOf(piece.source.contentType);
  // A video's picture may outlast its sound.
  const statedSeconds = (kind === "audio" && tracks[0]?.log.statedSeconds) || 0;
  const slackSeconds = 0.5 + (["flac", "mp3"].includes(demuxer) ? 0 : statedSeconds * 0.02);
  const lackedSeconds = statedSeconds - Math.max(...tracks.map(({ endSeconds }) => endSeconds));
  // MP3 has no timestamps, so a hole in it makes it shorter.
  const endsEarly = lackedSeconds > slackSeconds && !(demuxer === "mp3" && piece.isDamaged);
  const isTorn = ({ log, hasGaps }: Track): boolean =>
    // FLAC numbers its frames without a pause, so a gap is frames that were lost.
    log.isDamaged || (hasGaps && demuxer === "flac");
  const resumes = ({ hasGaps, lastSeconds }: Track): boolean =>
    hasGaps || (statedSeconds > 0 && statedSeconds - lastSeconds < 0.1);
  return {
    isCutShort: piece.isCutShort ?? (endsEarly || tracks.some(({ log }) => log.isCutShort || log.hasBrokenPacket)),
    isDamaged: piece.isDamaged || (demuxer !== "wav" && tracks.some(isTorn)),
    resumes: piece.isDamaged || tracks.some(resumes),
    lacksStart: tracks.some(({ firstSeconds }) => lacksStart(piece, firstSeconds)),
    hasSubtitles: tracks.some(({ log }) => log.hasSubtitles),
    ...(endsEarly && statedSeconds <= maxSeconds && { lackedSeconds }),
  };
}
