import { readFile, writeFile } from "node:fs/promises";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { FrameSheet } from "@mediabus/core/frame-sheet";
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
  { films, isAnimation, durationSeconds }: Video,
  workspace: Workspace,
): Promise<LocalFile & { sheet: FrameSheet; losses?: Loss[] }> {
  if (films.length === 0) throw new Failure("unsupported", "The video has sound but no picture.");
  const candidates: Frame[] = [];
  let isNewlyDamaged = false;
  for (const film of films) {
    const gathered = await gatherCandidates(film, workspace);
    candidates.push(...gathered.candidates);
    // Damage that the inspection found has been told already.
    isNewlyDamaged ||= gathered.isIncomplete && !film.faults.isDamaged && !film.faults.isCutShort;
  }
  const frames = chooseFrames(candidates, maxFrames);
  if (frames.length === 0) throw unreadable("");

  const source = { path: scratchPath(workspace, "mjpeg"), contentType: "image/jpeg" };
  await writeFile(source.path, await Promise.all(frames.map(({ path }) => readFile(path))));

  const columns = Math.ceil(Math.sqrt(frames.length));
  const grid = `tile=${columns}x${Math.ceil(frames.length / columns)}:padding=${gutterPixels}`;
  const filter = `${fitWithin(Math.floor(sheetEdge / columns) - gutterPixels)},${grid}`;
  const file = await convert({ source, args: ["-vf", filter, ...jpegQuality] }, "image/jpeg", workspace);
  const times = frames.map(({ seconds }) => Number(seconds.toFixed(3)));
  const sheet: FrameSheet = { of: isAnimation ? "animation" : "video", durationSeconds, columns, times };
  const losses: Loss[] = [{ code: "unreadFrames", message: "Some of the video's frames could not be decoded." }];
  return { ...file, sheet, ...(isNewlyDamaged && { losses }) };
}
