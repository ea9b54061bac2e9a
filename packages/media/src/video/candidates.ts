import { mkdtemp, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { ffmpeg } from "../ffmpeg.ts";
import { fitWithin, flatten, jpegQuality, toJpeg, toneMap } from "../image/filters.ts";
import { maxFramePixels } from "../limits.ts";
import type { Stream } from "../probe.ts";
import type { Workspace } from "../workspace.ts";
import type { Candidate } from "./choose.ts";
import type { Video } from "./inspect.ts";

const candidateCount = 32;
const enoughKeyFrames = 8;
/** A video with fewer key frames is decoded in full, if it has no more frames than ten minutes usually do. */
const maxDecodedFrames = 18_000;
const frameEdge = 1280;
const thumbnailEdge = 48;
const thumbnailBytes = thumbnailEdge * thumbnailEdge * 3;

export interface Frame extends Candidate {
  path: string;
}

/**
 * Upright frames from all along a video, as JPEG files. Key frames come first: each decodes by itself, so hours cost
 * what minutes do, and encoders put one wherever the scene changes.
 */
export async function gatherCandidates(video: Video, picture: Stream, workspace: Workspace): Promise<Frame[]> {
  const step = Math.max(video.durationSeconds / candidateCount, 0.001);
  const shortOrAnimated = video.frameCount <= candidateCount || video.source.contentType.startsWith("image/");

  if (!shortOrAnimated) {
    // Drops, before the decoder, every packet but the first key frame of each step. Variable 0 holds the next step.
    const slot = `floor((dts-startdts)*tb/${step})`;
    const drop = `if(key*gte(${slot}\\,ld(0))\\,0*st(0\\,${slot}+1)\\,1)`;
    const keyFrames = await decodeFrames(video, picture, ["-bsf:v", `noise=drop=${drop}`], "null", workspace);
    if (keyFrames.length >= (video.frameCount > maxDecodedFrames ? 1 : enoughKeyFrames)) return keyFrames;
  }
  const select = `select='isnan(prev_selected_t)+gt(floor(t/${step}),floor(prev_selected_t/${step}))'`;
  return decodeFrames(video, picture, [], select, workspace);
}

async function decodeFrames(
  { source }: Video,
  picture: Stream,
  reading: string[],
  select: string,
  workspace: Workspace,
): Promise<Frame[]> {
  const folder = await mkdtemp(join(resolve(workspace.directory), "frames-"));
  const graph = [
    `[0:${picture.index}]${select},${fitWithin(frameEdge)},${toneMap(picture.color_transfer)},${flatten(picture.pix_fmt)},${toJpeg},split[frame][small]`,
    `[small]scale=${thumbnailEdge}:${thumbnailEdge}:flags=area,format=rgb24[thumbnail]`,
  ].join(";");
  const each = ["-fps_mode", "passthrough", "-enc_time_base", "1:1000", "-frames:v", `${2 * candidateCount}`];
  const named = ["-frame_pts", "1", `file:${folder.replaceAll("%", "%%")}/%d.jpg`];
  const args = [
    ...["-filter_complex", graph],
    ...["-map", "[frame]", ...each, ...jpegQuality, ...named],
    ...["-map", "[thumbnail]", ...each, "-f", "rawvideo", "-"],
  ];
  const { stdout } = await ffmpeg(
    { source, reading: ["-max_pixels", `${maxFramePixels}`, ...reading], args },
    workspace,
  );

  const milliseconds = (await readdir(folder)).map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  return milliseconds.map((time, index) => ({
    path: join(folder, `${time}.jpg`),
    seconds: Math.max(time, 0) / 1000,
    thumbnail: stdout.subarray(index * thumbnailBytes, (index + 1) * thumbnailBytes),
  }));
}
