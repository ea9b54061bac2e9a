import { writeFile } from "node:fs/promises";
import type { LocalFile } from "@mediabus/core/files";
import type { AudioPart } from "@mediabus/core/job/reader";
import { readRange } from "../file-source.ts";
import { scratchPath, type Workspace } from "../workspace.ts";
import type { Recording } from "./decode.ts";
import { framesPerSecond } from "./loudness.ts";
import { spansBetweenPauses, spansOfVoice } from "./pauses.ts";
import { bytesPerSecond, wavHeader, wavHeaderBytes } from "./wav.ts";

const frameBytes = bytesPerSecond / framesPerSecond;

/**
 * Cuts each voice of a recording at pauses into WAV files, in order of their starts. They are slices of the decoded
 * sound, so nothing is encoded again.
 */
export async function splitAudio(
  { voices, breaks }: Recording,
  maxPartSeconds: number,
  workspace: Workspace,
): Promise<AudioPart[]> {
  const hasSeveral = voices.length > 1;
  const parts: AudioPart[] = [];
  for (const [voice, { wav, levels }] of voices.entries()) {
    for (const { start, end } of (hasSeveral ? spansOfVoice : spansBetweenPauses)(levels, maxPartSeconds)) {
      workspace.signal?.throwIfAborted();
      const [startSeconds, endSeconds] = [start / framesPerSecond, end / framesPerSecond];
      // The samples after the last whole frame are in no part.
      const own = breaks.filter((time) => time > startSeconds && time < endSeconds + 1 / framesPerSecond);
      parts.push({
        ...(await sliceOf(wav, start, end, workspace)),
        startSeconds,
        endSeconds,
        ...(own.length > 0 && { breaks: own.map((time) => time - startSeconds) }),
        ...(hasSeveral && { voice }),
      });
    }
  }
  return parts.sort((a, b) => a.startSeconds - b.startSeconds);
}

/** Decoded sound from one frame up to another, as a file of its own. */
export async function sliceOf(wav: LocalFile, start: number, end: number, workspace: Workspace): Promise<LocalFile> {
  const data = await readRange(wav.path, wavHeaderBytes + start * frameBytes, wavHeaderBytes + end * frameBytes);
  const path = scratchPath(workspace, "wav");
  await writeFile(path, [wavHeader(data.length), data]);
  return { path, contentType: "audio/wav", bytes: wavHeaderBytes + data.length };
}
