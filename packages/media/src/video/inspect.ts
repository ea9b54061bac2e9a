import type { Loss } from "@mediabus/core/loss";
import { type Source, unreadable } from "../ffmpeg.ts";
import { clockOrigin } from "../formats.ts";
import { maxFramePixels, maxSeconds, tooManyPixels } from "../limits.ts";
import { lossesOfPieces } from "../losses.ts";
import { type Piece, piecesOf } from "../pieces/pieces.ts";
import { probe, soundTracksOf } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import { failsToDecode } from "./damage.ts";
import { findHolds, type Hold } from "./holds.ts";
import { scan } from "./scan.ts";
import { chooseStreams, type Streams } from "./streams.ts";

export interface Video extends Streams {
  /** On the player's clock. */
  durationSeconds: number;
  /** Where on that clock the first packet lies. ffmpeg counts from there, and so do the times below. */
  startSeconds: number;
  /** How long the frames really go on. The sound may outlast them. */
  pictureSeconds: number;
  frameCount: number;
  holds: Hold[];
  /** Whether any decoder would get all of the sound, at the right times: one track that never pauses. */
  hasPlainSound: boolean;
  soundIsTrimmed: boolean;
  /** Subtitles, cover art or timed metadata, any of which may say where it was filmed. */
  hasOtherStreams: boolean;
  isDamaged: boolean;
  losses: Loss[];
}

/** Measures a video or an animation. Throws `unreadable` or `tooLarge`. */
export async function inspectVideo(file: Source, workspace: Workspace): Promise<Video> {
  const isAnimation = file.contentType.startsWith("image/");
  const pieces: Piece[] = [];
  for await (const piece of isAnimation ? [{ source: file }] : piecesOf(file)) if (pieces.push(piece) > 1) break;
  const [piece] = pieces as [Piece];

  const { format, streams, complaints } = await probe(piece.source, maxFramePixels, workspace);
  const chosen = chooseStreams(piece.source, streams);
  const { picture, sounds } = chosen;
  const main = picture ?? sounds[0];
  if (!main || picture?.width === 0) throw unreadable(complaints, maxFramePixels);
  if (main.width * main.height > maxFramePixels) throw tooManyPixels(main.width, main.height, maxFramePixels);

  const startSeconds = Math.max(format.start_time - clockOrigin(file.contentType, format.start_time), 0);
  const scanned = await scan(chosen, startSeconds, workspace);
  const { log, frameTimes, pictureSeconds } = scanned;
  if (picture && frameTimes.length === 0) throw unreadable(scanned.complaints);

  const seconds = startSeconds + Math.max(pictureSeconds, scanned.soundSeconds);
  const isCutShort = piece.isCutShort || log.isCutShort;
  const isTorn = piece.isDamaged || log.isDamaged || (log.hasBrokenPacket && !log.hasJoin);
  const isDamaged = isCutShort || isTorn || (!isAnimation && (await failsToDecode(chosen, scanned, workspace)));
  const statedSeconds = format.duration ?? 0;
  const isBelieved = !isCutShort && !log.hasJoin && statedSeconds <= maxSeconds;
  const unreadTracks = soundTracksOf(streams).length - sounds.length;
  const faults = { isCutShort, isDamaged: isDamaged && !isCutShort, unreadTracks };
  return {
    ...chosen,
    durationSeconds: isBelieved ? Math.max(seconds, statedSeconds) : seconds,
    startSeconds,
    pictureSeconds,
    frameCount: frameTimes.length,
    holds: findHolds(scanned, seconds - startSeconds),
    hasPlainSound: sounds.length <= 1 && !scanned.soundHasGaps && !sounds.some(({ channels }) => channels > 2),
    soundIsTrimmed: scanned.soundIsTrimmed,
    hasOtherStreams: streams.length > sounds.length + 1,
    isDamaged,
    losses: lossesOfPieces("video", [{ start: 0, end: seconds, ...faults }], pieces.length > 1),
  };
}
