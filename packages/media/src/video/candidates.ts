import { Failure, orFailure } from "@mediabus/core/failure";
import { DecoderLog } from "../decoder-log.ts";
import type { Workspace } from "../workspace.ts";
import { decodeFrames, type Frame, type Selection, timeSlack } from "./decode-frames.ts";
import type { Film } from "./inspect.ts";
import { isBroadcast } from "./streams.ts";

const decodedCandidates = 32;
const soughtCandidates = 18;
/** As many as a sheet can show. */
const soughtHolds = 9;
const enoughKeyFrames = 6;
/** Decoding this many pixels, 15 s of full HD, costs about what seeking does. */
const cheapPixels = 1e9;
/** Ten minutes, at the usual rate. A longer video is never decoded in full, however few key frames it has. */
const maxDecodedFrames = 18_000;

interface Gathered {
  /** In order of time. */
  candidates: Frame[];
  /** Whether a frame that was wanted could not be decoded. */
  isIncomplete: boolean;
}

/** Frames from all along a video, and those that stay on screen longest. Hours cost what minutes do. */
export async function gatherCandidates(film: Film, workspace: Workspace): Promise<Gathered> {
  const { source, picture, frameCount, pictureSeconds, holds } = film;
  const isLong = frameCount > maxDecodedFrames;
  const isCostly = isLong || frameCount * picture.width * picture.height > cheapPixels;
  // An animation's frames each build on the last, so it cannot be sought.
  if (isCostly && !source.contentType.startsWith("image/")) {
    const keys = await seekKeyFrames(film, workspace);
    if (isLong || keys.candidates.length >= enoughKeyFrames) return merge([keys, await seekHolds(film, workspace)]);
  }
  const step = Math.max(pictureSeconds / decodedCandidates, 0.001);
  const select = [
    `isnan(prev_selected_t)+gt(floor(t/${step}),floor(prev_selected_t/${step}))`,
    ...holds.map(({ seconds }) => `lt(abs(t-(${seconds.toFixed(4)})),${timeSlack})`),
  ].join("+");
  const log = new DecoderLog();
  const candidates = await decodeFrames(film, { select, maxFrames: 2 * decodedCandidates, log }, workspace);
  return { candidates, isIncomplete: log.isDamaged };
}

/** Each gets a decoder of its own. One that is fed only key frames puts those of an iPhone's HEVC out of order. */
async function seekKeyFrames(film: Film, workspace: Workspace): Promise<Gathered> {
  const found: Gathered[] = [];
  for (let index = 0; index < soughtCandidates; index++) {
    const seconds = (film.pictureSeconds * (index + 0.5)) / soughtCandidates;
    found.push(await seekFrame(film, { inputOptions: [...from(seconds), "-t", "30"], select: "key" }, workspace));
  }
  return merge(found);
}

/** A held frame is seldom a key frame, so each is decoded up to from the one before it. */
async function seekHolds(film: Film, workspace: Workspace): Promise<Gathered> {
  const found: Gathered[] = [];
  let framesLeft = maxDecodedFrames;
  for (const { seconds, keySeconds, framesFromKey } of film.holds.slice(0, soughtHolds)) {
    if (framesFromKey > framesLeft) {
      found.push({ candidates: [], isIncomplete: true });
      continue;
    }
    framesLeft -= framesFromKey;
    const selection = {
      inputOptions: from(Math.max(keySeconds, 0)),
      select: `gt(t,${(seconds - timeSlack).toFixed(4)})`,
    };
    found.push(await seekFrame(film, selection, workspace));
  }
  return merge(found);
}

function from(seconds: number): string[] {
  return ["-threads", "1", "-copyts", "-start_at_zero", "-noaccurate_seek", "-ss", seconds.toFixed(3)];
}

async function seekFrame(film: Film, selection: Omit<Selection, "maxFrames">, workspace: Workspace): Promise<Gathered> {
  const log = new DecoderLog();
  const found = await orFailure(decodeFrames(film, { ...selection, maxFrames: 1, log }, workspace));
  if (found instanceof Failure && found.reason !== "unreadable") throw found;
  // A stream with no index is entered between key frames, and its decoder complains until the next one.
  const isIncomplete = log.isDamaged && !isBroadcast(film.source);
  return { candidates: found instanceof Failure ? [] : found, isIncomplete };
}

function merge(parts: readonly Gathered[]): Gathered {
  const bySeconds = new Map(parts.flatMap(({ candidates }) => candidates).map((frame) => [frame.seconds, frame]));
  return {
    candidates: [...bySeconds.values()].sort((a, b) => a.seconds - b.seconds),
    isIncomplete: parts.some(({ isIncomplete }) => isIncomplete),
  };
}
