import { mkdtemp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { verbosely } from "../decoder-log.ts";
import { ffmpeg, unreadable } from "../ffmpeg.ts";
import { fitWithin, flatten, jpegQuality, toJpeg, toneMap, withAlphaPlane } from "../image/filters.ts";
import { maxFramePixels } from "../limits.ts";
import type { Workspace } from "../workspace.ts";
import type { Film, Video } from "./inspect.ts";
import { keepClock } from "./streams.ts";

/** What a video shows until something in it changes. In camera footage that is every frame looked at. */
export interface Screen {
  /** An upright JPEG. */
  path: string;
  /** On the player's clock. */
  seconds: number;
  /** How long it is known to stay: 0 for one that was seen once. */
  heldSeconds: number;
  /** The video's pixels for each of its own. */
  scale: number;
}

export interface Screens {
  /** In order of time. */
  screens: Screen[];
  /** From when on nothing was looked at, if patience ran out. */
  unseenFrom?: number;
  /** False if one that stays long enough to be read may have been passed over. */
  isThorough: boolean;
}

const frameEdge = 2560;
const [usualSamples, maxSamples] = [150, 600];
const [leastStepSeconds, usualStepSeconds, thoroughStepSeconds] = [0.2, 1, 2];
/** Four minutes of full HD. Of more, only the key frames are decoded. */
const maxDecodedPixels = 1.5e10;
/** Fine enough to show a changed word, and coarse enough to hide a codec's noise. */
const thumbnailEdge = 192;
const thumbnailBytes = thumbnailEdge * thumbnailEdge;
const sameWithin = 12;

interface Search {
  /** Ends the search, which gives what it has by then. */
  patience?: AbortSignal;
  onProgress(): void;
}

/** Looks at a video at even steps, and keeps each frame that differs from the one before. */
export async function findScreens({ films }: Video, search: Search, workspace: Workspace): Promise<Screens> {
  if (films.length === 0) throw new Failure("empty", "The video has sound but no picture.");
  const all: Screens = { screens: [], isThorough: true };
  for (const film of films) {
    const { screens, isThorough, unseenFrom } = await screensOf(film, search, workspace);
    all.screens.push(...screens);
    all.isThorough &&= isThorough;
    if (unseenFrom !== undefined) return { ...all, unseenFrom };
  }
  return all;
}

async function screensOf(film: Film, { patience, onProgress }: Search, workspace: Workspace): Promise<Screens> {
  const { source, picture, pictureSeconds, startSeconds, endSeconds, frameCount } = film;
  const usualStep = Math.min(Math.max(pictureSeconds / usualSamples, leastStepSeconds), usualStepSeconds);
  const step = Math.max(usualStep, pictureSeconds / maxSamples);
  const isCostly = frameCount * picture.width * picture.height > maxDecodedPixels;

  const folder = await mkdtemp(join(resolve(workspace.directory), "screens-"));
  // Each step takes the frame that a player shows at that moment, however long ago it was stored.
  const sample = [`tpad=stop_mode=clone:stop_duration=${step}`, `fps=1/${step}:round=up:eof_action=pass`];
  const filters = [
    ...sample,
    "showinfo=checksum=0",
    "mpdecimate",
    fitWithin(frameEdge),
    toneMap(picture.color_transfer),
    flatten(picture.pix_fmt),
    toJpeg,
  ];
  const graph =
    `${withAlphaPlane(`0:${picture.index}`, picture.alpha)},${filters.join(",")},split[frame][small];` +
    `[small]scale=${thumbnailEdge}:${thumbnailEdge}:flags=area,format=gray[thumbnail]`;
  const timed = ["-fps_mode", "passthrough", "-enc_time_base", "1:1000", "-frames:v", `${2 * maxSamples}`];
  const namedByTime = ["-frame_pts", "1", "-atomic_writing", "1", `file:${folder.replaceAll("%", "%%")}/%d.jpg`];
  const args = [
    ...["-filter_complex", graph],
    ...["-map", "[frame]", ...timed, ...jpegQuality, ...namedByTime],
    ...["-map", "[thumbnail]", ...timed, "-f", "rawvideo", "-"],
    ...keepClock(film),
  ];
  const inputOptions = [
    ...verbosely,
    "-max_pixels",
    `${maxFramePixels}`,
    ...picture.decoder,
    ...(isCostly ? ["-skip_frame:v", "nokey"] : []),
  ];

  const chunks: Buffer[] = [];
  const command = { source, inputOptions, args, onOutput: (chunk: Buffer) => chunks.push(chunk), onLog: onProgress };
  const signal = AbortSignal.any([patience, workspace.signal].flatMap((given) => given ?? []));
  const isStopped = await ffmpeg(command, { ...workspace, signal }).then(
    () => false,
    (error) => error === patience?.reason || Promise.reject(error),
  );
  const frames = await framesIn(folder, Buffer.concat(chunks), startSeconds);
  if (frames.length === 0 && !isStopped) throw unreadable("");

  const unseenFrom = isStopped ? (frames.at(-1)?.seconds ?? startSeconds) : undefined;
  const scale = Math.max(picture.width, picture.height, frameEdge) / frameEdge;
  const screens = frames.map(({ path, seconds }, index) => {
    const lastSeen = (frames[index + 1]?.seconds ?? unseenFrom ?? endSeconds) - step;
    return { path, seconds, scale, heldSeconds: Math.max(Number((lastSeen - seconds).toFixed(2)), 0) };
  });
  return { screens, unseenFrom, isThorough: !isCostly && step <= thoroughStepSeconds };
}

/** The frames that differ visibly from the last one kept. */
async function framesIn(
  folder: string,
  thumbnails: Buffer,
  startSeconds: number,
): Promise<Pick<Screen, "path" | "seconds">[]> {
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
