import { mkdtemp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Failure, orFailure } from "@mediabus/core/failure";
import { ffmpeg } from "../ffmpeg.ts";
import { fitWithin, flatten, jpegQuality, toJpeg, toneMap } from "../image/filters.ts";
import { maxFramePixels } from "../limits.ts";
import type { Stream } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import type { Candidate } from "./choose.ts";
import type { Video } from "./inspect.ts";

const decodedCandidates = 32;
const soughtCandidates = 18;
const enoughKeyFrames = 6;
/** Decoding this many pixels, 15 s of full HD, costs about what seeking does. */
const cheapPixels = 1e9;
/** Ten minutes, at the usual rate. A longer video is never decoded in full, however few key frames it has. */
const maxDecodedFrames = 18_000;
const frameEdge = 1280;
const thumbnailEdge = 48;
const thumbnailBytes = thumbnailEdge * thumbnailEdge * 3;

export interface Frame extends Candidate {
  path: string;
}

type Film = Video & { picture: Stream };

/** Upright frames from all along a video, as JPEG files. Hours cost what minutes do. */
export async function gatherCandidates(film: Film, workspace: Workspace): Promise<Frame[]> {
  const { source, picture, frameCount, pictureSeconds } = film;
  const isLong = frameCount > maxDecodedFrames;
  const isCostly = isLong || frameCount * picture.width * picture.height > cheapPixels;
  // An animation's frames each build on the last, so it cannot be sought.
  if (isCostly && !source.contentType.startsWith("image/")) {
    const keyFrames = await seekKeyFrames(film, workspace);
    if (isLong || keyFrames.length >= enoughKeyFrames) return keyFrames;
  }
  const step = Math.max(pictureSeconds / decodedCandidates, 0.001);
  const select = `isnan(prev_selected_t)+gt(floor(t/${step}),floor(prev_selected_t/${step}))`;
  return decodeFrames(film, { select, maxFrames: 2 * decodedCandidates }, workspace);
}

/** Each gets a decoder of its own. One that is fed only key frames puts those of an iPhone's HEVC out of order. */
async function seekKeyFrames(film: Film, workspace: Workspace): Promise<Frame[]> {
  const bySeconds = new Map<number, Frame>();
  for (let index = 0; index < soughtCandidates; index++) {
    const seconds = (film.pictureSeconds * (index + 0.5)) / soughtCandidates;
    const inputOptions = [
      "-threads",
      "1",
      "-copyts",
      "-start_at_zero",
      "-noaccurate_seek",
      "-ss",
      `${seconds}`,
      "-t",
      "30",
    ];
    const found = await orFailure(decodeFrames(film, { inputOptions, select: "key", maxFrames: 1 }, workspace));
    if (!(found instanceof Failure)) for (const frame of found) bySeconds.set(frame.seconds, frame);
    else if (found.reason !== "unreadable") throw found;
  }
  return [...bySeconds.values()];
}

async function decodeFrames(
  { source, picture }: Film,
  { inputOptions = [], select, maxFrames }: { inputOptions?: string[]; select: string; maxFrames: number },
  workspace: Workspace,
): Promise<Frame[]> {
  const folder = await mkdtemp(join(resolve(workspace.directory), "frames-"));
  const filters = [fitWithin(frameEdge), toneMap(picture.color_transfer), flatten(picture.pix_fmt), toJpeg];
  const graph =
    `[0:${picture.index}]select='${select}',${filters.join(",")},split[frame][copy];` +
    `[copy]scale=${thumbnailEdge}:${thumbnailEdge}:flags=area,format=rgb24[thumbnail]`;
  const timed = ["-fps_mode", "passthrough", "-enc_time_base", "1:1000", "-frames:v", `${maxFrames}`];
  const namedByTime = ["-frame_pts", "1", `file:${folder.replaceAll("%", "%%")}/%d.jpg`];
  const args = [
    ...["-filter_complex", graph],
    ...["-map", "[frame]", ...timed, ...jpegQuality, ...namedByTime],
    ...["-map", "[thumbnail]", ...timed, "-f", "rawvideo", "-"],
  ];
  const { stdout } = await ffmpeg(
    { source, inputOptions: ["-max_pixels", `${maxFramePixels}`, ...inputOptions], args },
    workspace,
  );

  const milliseconds = (await readdir(folder)).map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  return milliseconds.map((time, index) => ({
    path: join(folder, `${time}.jpg`),
    seconds: Math.max(time, 0) / 1000,
    thumbnail: stdout.subarray(index * thumbnailBytes, (index + 1) * thumbnailBytes),
  }));
}
