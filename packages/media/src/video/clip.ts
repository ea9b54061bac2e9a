import { unreadable } from "../ffmpeg.ts";
import { clockOrigin, formatOf } from "../formats.ts";
import { maxFramePixels, maxSeconds, tooManyPixels } from "../limits.ts";
import type { Faults } from "../losses.ts";
import { lacksStart, type Piece } from "../pieces/pieces.ts";
import { probe, soundTracksOf } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import { failsToDecode } from "./damage.ts";
import { findHolds, type Hold } from "./holds.ts";
import { scan } from "./scan.ts";
import { chooseStreams, isBroadcast, isOtherFilm, type Streams } from "./streams.ts";

/** One of the files in a video. */
export interface Clip extends Streams {
  /** Where on the player's clock its first packet lies. ffmpeg counts from there, and so do the lengths and holds. */
  startSeconds: number;
  endSeconds: number;
  /** How long the frames really go on. The sound may outlast them. */
  pictureSeconds: number;
  soundSeconds: number;
  frameCount: number;
  holds: Hold[];
  /** Whether any decoder would get all of the sound, at the right times: one track that never pauses. */
  hasPlainSound: boolean;
  soundIsTrimmed: boolean;
  /** Subtitles, cover art or timed metadata, any of which may say where it was filmed. */
  hasOtherStreams: boolean;
  faults: Faults;
}

/** Measures a file. It follows the one before at once, wherever its own timestamps start. */
export async function inspectClip(piece: Piece, before: Clip | undefined, workspace: Workspace): Promise<Clip> {
  const { contentType } = piece.source;
  const { format, streams, complaints } = await probe(piece.source, maxFramePixels, workspace);
  const chosen = chooseStreams(piece.source, streams);
  const { picture, sounds } = chosen;
  const main = picture ?? sounds[0];
  if (!main || picture?.width === 0) throw unreadable(complaints, maxFramePixels);
  if (main.width * main.height > maxFramePixels) throw tooManyPixels(main.width, main.height, maxFramePixels);

  const ownStart = Math.max(format.start_time - clockOrigin(contentType, format.start_time), 0);
  const startSeconds = before?.endSeconds ?? ownStart;
  const scanned = await scan(chosen, startSeconds, workspace);
  const { log, frameTimes, pictureSeconds } = scanned;
  if (picture && frameTimes.length === 0) throw unreadable(scanned.complaints);

  const seconds = Math.max(pictureSeconds, scanned.soundSeconds);
  const statedSeconds = format.duration ?? 0;
  const lackedSeconds =
    !log.hasJoin && statedSeconds <= maxSeconds ? Math.max(statedSeconds - ownStart - seconds, 0) : 0;
  const isCutShort = piece.isCutShort || log.isCutShort;
  const isTorn = piece.isDamaged || log.isDamaged || (log.hasBrokenPacket && !log.hasJoin);
  const isAnimation = formatOf(contentType).kind === "image";
  const isDamaged = !isCutShort && (isTorn || (!isAnimation && (await failsToDecode(chosen, scanned, workspace))));
  // A broadcast states neither its length nor the size of its pictures' packets.
  const reachesEnd = !isBroadcast(piece.source) && (!isTorn || (statedSeconds > 0 && lackedSeconds < 0.1));
  const resumes = piece.isDamaged || reachesEnd || scanned.soundSeconds - scanned.lastHoleSeconds > 1;
  const unreadTracks = soundTracksOf(streams).length - sounds.length;
  const hasUnreadPictures = !isAnimation && streams.some((stream) => isOtherFilm(stream, main));
  return {
    ...chosen,
    startSeconds,
    endSeconds: startSeconds + seconds + (isCutShort ? 0 : lackedSeconds),
    pictureSeconds,
    soundSeconds: scanned.soundSeconds,
    frameCount: frameTimes.length,
    holds: findHolds(scanned, seconds),
    hasPlainSound: sounds.length <= 1 && !scanned.soundHasGaps && !sounds.some(({ channels }) => channels > 2),
    soundIsTrimmed: scanned.soundIsTrimmed,
    hasOtherStreams: streams.length > sounds.length + 1,
    faults: {
      isCutShort,
      isDamaged,
      resumes,
      lackedSeconds,
      unreadTracks,
      hasUnreadPictures,
      hasSubtitles: log.hasSubtitles,
      lacksStart: lacksStart(piece, format.start_time),
      blindSeconds: scanned.startsBetweenKeys ? frameTimes[0] : 0,
    },
  };
}
