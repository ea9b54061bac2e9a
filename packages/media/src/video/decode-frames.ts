import { mkdtemp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { type DecoderLog, verbosely } from "../decoder-log.ts";
import { ffmpeg } from "../ffmpeg.ts";
import { fitOn, flatten, jpegQuality, toJpeg, toneMap, withAlphaPlane } from "../image/filters.ts";
import { maxFramePixels } from "../limits.ts";
import type { Workspace } from "../workspace.ts";
import type { Candidate } from "./choose.ts";
import type { Film } from "./inspect.ts";
import { keepClock } from "./streams.ts";

const frameEdge = 1280;
const thumbnailEdge = 48;
const thumbnailBytes = thumbnailEdge * thumbnailEdge * 3;
/** A frame's time is rounded to a millisecond on the way. */
export const timeSlack = 0.002;

export interface Frame extends Candidate {
  path: string;
}

export interface Selection {
  inputOptions?: string[];
  /** An expression for ffmpeg's `select` filter. */
  select: string;
  maxFrames: number;
  log?: DecoderLog;
}

/** The selected frames as upright JPEG files, timed on the player's clock. */
export async function decodeFrames(
  film: Film,
  { inputOptions = [], select, maxFrames, log }: Selection,
  workspace: Workspace,
): Promise<Frame[]> {
  const { source, picture, holds, startSeconds } = film;
  const folder = await mkdtemp(join(resolve(workspace.directory), "frames-"));
  const filters = [fitOn(film.canvas, frameEdge), toneMap(picture.color_transfer), flatten(picture.pix_fmt), toJpeg];
  const graph =
    `${withAlphaPlane(`0:${picture.index}`, picture.alpha)},select='${select}',${filters.join(",")},split[frame][small];` +
    `[small]scale=${thumbnailEdge}:${thumbnailEdge}:flags=area,format=rgb24[thumbnail]`;
  const timed = ["-fps_mode", "passthrough", "-enc_time_base", "1:1000", "-frames:v", `${maxFrames}`];
  const namedByTime = ["-frame_pts", "1", `file:${folder.replaceAll("%", "%%")}/%d.jpg`];
  const args = [
    ...["-filter_complex", graph],
    ...["-map", "[frame]", ...timed, ...jpegQuality, ...namedByTime],
    ...["-map", "[thumbnail]", ...timed, "-f", "rawvideo", "-"],
    ...keepClock(film),
  ];
  const decoding = [...(log ? verbosely : []), "-max_pixels", `${maxFramePixels}`, ...picture.decoder, ...inputOptions];
  const { stdout } = await ffmpeg({ source, inputOptions: decoding, args, onLog: log?.take }, workspace);

  const milliseconds = (await readdir(folder)).map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  return milliseconds.map((time, index) => ({
    path: join(folder, `${time}.jpg`),
    seconds: startSeconds + Math.max(time, 0) / 1000,
    heldSeconds: holds.find(({ seconds }) => Math.abs(seconds - time / 1000) < timeSlack)?.heldSeconds,
    thumbnail: stdout.subarray(index * thumbnailBytes, (index + 1) * thumbnailBytes),
  }));
}
