import { mkdtemp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { ffmpeg, unreadable } from "../ffmpeg.ts";
import { fitWithin, flatten, jpegQuality, toJpeg, toneMap, withAlphaPlane } from "../image/filters.ts";
import { maxFramePixels } from "../limits.ts";
import type { Workspace } from "../workspace.ts";
import type { Video } from "./inspect.ts";
import { keepClock } from "./streams.ts";

/** What a video shows until something in it changes. In camera footage that is every frame looked at. */
export interface Screen {
  /** An upright JPEG. */
  path: string;
  /** On the player's clock. */
  seconds: number;
  /** How long it is known to stay: 0 for one that was seen once. */
  heldSeconds: number;
}

export interface Screens {
  /** In order of time. */
  screens: Screen[];
  /** The video's pixels for each of a screen's. */
  scale: number;
  /** False if one that stays long enough to be read may have been passed over. */
  isThorough: boolean;
}

const frameEdge = 2560;
const [usualSamples, maxSamples] = [150, 600];
const [leastStepSeconds, usualStepSeconds, thoroughStepSeconds] = [0.2, 1, 2];
/** Four minutes of full HD. Of more, only the key frames are decoded. */
const maxDecodedPixels = 1.5e10;
const maxDecodingMs = 35_000;
/** Fine enough to show a changed word, and coarse enough to hide a codec's noise. */
const thumbnailEdge = 192;
const thumbnailBytes = thumbnailEdge * thumbnailEdge;
const sameWithin = 12;

/** Looks at a video at even steps, in bounded time, and keeps each frame that differs from the one before. */
export async function findScreens(video: Video, workspace: Workspace): Promise<Screens> {
  const { source, picture, pictureSeconds, startSeconds, durationSeconds, frameCount } = video;
  if (!picture) throw new Failure("empty", "The video has sound but no picture.");
  const usualStep = Math.min(Math.max(pictureSeconds / usualSamples, leastStepSeconds), usualStepSeconds);
  const step = Math.max(usualStep, pictureSeconds / maxSamples);
  const isCostly = frameCount * picture.width * picture.height > maxDecodedPixels;

  const folder = await mkdtemp(join(resolve(workspace.directory), "screens-"));
  // Each step takes the frame that a player shows at that moment, however long ago it was stored.
  const sample = [`tpad=stop_mode=clone:stop_duration=${step}`, `fps=1/${step}:round=up:eof_action=pass`, "mpdecimate"];
  const filters = [...sample, fitWithin(frameEdge), toneMap(picture.color_transfer), flatten(picture.pix_fmt), toJpeg];
  const graph =
    `${withAlphaPlane(`0:${picture.index}`, picture.alpha)},${filters.join(",")},split[frame][small];` +
    `[small]scale=${thumbnailEdge}:${thumbnailEdge}:flags=area,format=gray[thumbnail]`;
  const timed = ["-fps_mode", "passthrough", "-enc_time_base", "1:1000", "-frames:v", `${2 * maxSamples}`];
  const namedByTime = ["-frame_pts", "1", "-atomic_writing", "1", `file:${folder.replaceAll("%", "%%")}/%d.jpg`];
  const args = [
    ...["-filter_complex", graph],
    ...["-map", "[frame]", ...timed, ...jpegQuality, ...namedByTime],
    ...["-map", "[thumbnail]", ...timed, "-f", "rawvideo", "-"],
    ...keepClock(video),
  ];
  const inputOptions = [
    "-max_pixels",
    `${maxFramePixels}`,
    ...picture.decoder,
    ...(isCostly ? ["-skip_frame:v", "nokey"] : []),
  ];

  const chunks: Buffer[] = [];
  const patience = AbortSignal.timeout(maxDecodingMs);
  const signal = AbortSignal.any([patience, ...(workspace.signal ? [workspace.signal] : [])]);
  await ffmpeg({ source, inputOptions, args, onOutput: (chunk) => chunks.push(chunk) }, { ...workspace, signal }).catch(
    (error) => {
      if (error !== patience.reason || chunks.length === 0) throw error;
    },
  );
  const frames = await framesIn(folder, Buffer.concat(chunks), startSeconds);
  if (frames.length === 0) throw unreadable("");

  const screens = frames.map(({ path, seconds }, index) => {
    const lastSeen = (frames[index + 1]?.seconds ?? durationSeconds) - step;
    return { path, seconds, heldSeconds: Math.max(Number((lastSeen - seconds).toFixed(2)), 0) };
  });
  const scale = Math.max(picture.width, picture.height, frameEdge) / frameEdge;
  return { screens, scale, isThorough: !isCostly && !patience.aborted && step <= thoroughStepSeconds };
}

/** The frames that differ visibly from the last one kept. */
async function framesIn(
  folder: string,
  thumbnails: Buffer,
  startSeconds: number,
): Promise<Omit<Screen, "heldSeconds">[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".jpg"));
  const milliseconds = names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  let kept: Buffer | undefined;
  return milliseconds.flatMap((time, index) => {
    const thumbnail = thumbnails.subarray(index * thumbnailBytes, (index + 1) * thumbnailBytes);
    if (kept?.every((value, at) => Math.abs(value - (thumbnail[at] ?? Infinity)) <= sameWithin)) return [];
    kept = thumbnail.length > 0 ? thumbnail : undefined;
    return { path: join(folder, `${time}.jpg`), seconds: startSeconds + Math.max(time, 0) / 1000 };
  });
}
