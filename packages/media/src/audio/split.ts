import { writeFile } from "node:fs/promises";
import type { AudioPart } from "@mediabus/core/job/reader";
import { readRange } from "../file-source.ts";
import { scratchPath, type Workspace } from "../workspace.ts";
import type { Recording } from "./decode.ts";
import { framesPerSecond } from "./loudness.ts";
import { spansBetweenPauses } from "./pauses.ts";
import { bytesPerSecond, wavHeader, wavHeaderBytes } from "./wav.ts";

const frameBytes = bytesPerSecond / framesPerSecond;

/** Cuts a recording at pauses into WAV files. They are slices of the decoded sound, so nothing is encoded again. */
export async function splitAudio(
  { wav, levels }: Recording,
  maxPartSeconds: number,
  workspace: Workspace,
): Promise<AudioPart[]> {
  const parts: AudioPart[] = [];
  for (const { start, end } of spansBetweenPauses(levels, maxPartSeconds)) {
    workspace.signal?.throwIfAborted();
    const data = await readRange(wav.path, wavHeaderBytes + start * frameBytes, wavHeaderBytes + end * frameBytes);
    const path = scratchPath(workspace, "wav");
    await writeFile(path, [wavHeader(data.length), data]);
    parts.push({
      path,
      contentType: "audio/wav",
      bytes: wavHeaderBytes + data.length,
      startSeconds: start / framesPerSecond,
      endSeconds: end / framesPerSecond,
    });
  }
  return parts;
}
