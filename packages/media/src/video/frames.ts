import { readFile, writeFile } from "node:fs/promises";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { Loss } from "@mediabus/core/loss";
import { convert, unreadable } from "../ffmpeg.ts";
import { fitWithin, jpegQuality } from "../image/filters.ts";
import { scratchPath, type Workspace } from "../workspace.ts";
import { gatherCandidates } from "./candidates.ts";
import { chooseFrames } from "./choose.ts";
import type { Frame } from "./decode-frames.ts";
import type { Video } from "./inspect.ts";

const maxFrames = 9;
const sheetEdge = 2048;
const gutterPixels = 8;

/** A few telling frames as one picture, which any image model can read in one request. */
export async function sampleFrames(
  video: Video,
  workspace: Workspace,
): Promise<LocalFile & { layout: string; losses?: Loss[] }> {
  if (!video.picture) throw new Failure("unsupported", "The video has sound but no picture.");
  const { candidates, isIncomplete } = await gatherCandidates({ ...video, picture: video.picture }, workspace);
  const frames = chooseFrames(candidates, maxFrames);
  if (frames.length === 0) throw unreadable("");

  const source = { path: scratchPath(workspace, "mjpeg"), contentType: "image/jpeg" };
  await writeFile(source.path, await Promise.all(frames.map(({ path }) => readFile(path))));

  const columns = Math.ceil(Math.sqrt(frames.length));
  const grid = `tile=${columns}x${Math.ceil(frames.length / columns)}:padding=${gutterPixels}`;
  const filter = `${fitWithin(Math.floor(sheetEdge / columns) - gutterPixels)},${grid}`;
  const sheet = await convert({ source, args: ["-vf", filter, ...jpegQuality] }, "image/jpeg", workspace);
  // Damage that the inspection found has been told already.
  const isNews = isIncomplete && !video.isDamaged;
  const losses: Loss[] = [{ code: "unreadFrames", message: "Some of the video's frames could not be decoded." }];
  return { ...sheet, layout: layoutOf(video, frames), ...(isNews && { losses }) };
}

function layoutOf({ source, durationSeconds }: Video, frames: readonly Frame[]): string {
  const kind = source.contentType.startsWith("image/") ? "animation" : "video";
  const whole = `one ${kind} that lasts ${clock(durationSeconds)}`;
  if (frames.length === 1) return `This picture is a frame of ${whole}. Describe the ${kind}.`;

  const times = frames.map(({ seconds }) => clock(seconds)).join(", ");
  return (
    `This picture is a grid of ${frames.length} frames of ${whole}, in order from left to right and top to bottom, ` +
    `taken at ${times}. Describe the ${kind} and what happens in it, not the grid.`
  );
}

function clock(seconds: number): string {
  if (seconds < 60) return `${Number(seconds.toFixed(2))} s`;
  return `${Math.floor(seconds / 60)} min ${Math.floor(seconds % 60)} s`;
}
