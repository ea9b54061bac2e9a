import { Failure, orFailure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import { convert } from "../ffmpeg.ts";
import { readRange } from "../file-source.ts";
import { namedByContent } from "../formats.ts";
import { mayHoldLocation } from "../location.ts";
import type { Accepted, PreparedFile, Workspace } from "../workspace.ts";
import { containersFor, copySound } from "./copy.ts";
import type { Recording } from "./decode.ts";
import { isWideWav } from "./wav.ts";

/** From the most faithful to the smallest, each with the fewest bytes that a second of speech takes in it. */
const encodings = [
  { contentType: "audio/flac", bytesPerSecond: 16_000, args: ["-c:a", "flac"] },
  { contentType: "audio/mpeg", bytesPerSecond: 6000, args: ["-c:a", "libmp3lame", "-b:a", "48k"] },
  { contentType: "audio/mp4", bytesPerSecond: 4000, args: ["-c:a", "aac", "-b:a", "32k"] },
  {
    contentType: "audio/ogg",
    bytesPerSecond: 1500,
    args: ["-c:a", "libopus", "-b:a", "16k", "-compression_level", "3"],
  },
];

/**
 * The recording in a form that a vendor takes, changed as little as can be: as it is, else in another container, else
 * encoded anew. `convert` goes straight to the last, for a vendor that has refused the format after all.
 */
export async function prepareAudio(
  recording: Recording,
  accepted: Accepted & { convert?: boolean },
  workspace: Workspace,
): Promise<PreparedFile & { converted: boolean }> {
  const kept = accepted.convert ? undefined : await keepEncoding(recording, accepted, workspace);
  const file = kept ?? (await encode(recording, accepted, workspace));
  return { ...namedByContent(file), converted: !kept || kept === recording.wav };
}

async function keepEncoding(
  { source, codec, isPlain, hasOtherStreams }: Recording,
  { types, maxBytes }: Accepted,
  workspace: Workspace,
): Promise<LocalFile | undefined> {
  if (source.bytes > maxBytes || !isPlain || (await isFragmented(source))) return undefined;

  const containers = containersFor(codec).filter((type) => types.includes(type));
  if (containers.includes(source.contentType) && !hasOtherStreams && (await isFitAsItIs(source))) return source;
  if (!containers[0]) return undefined;

  const copy = await orFailure(convert({ source, args: copySound }, containers[0], workspace));
  return copy instanceof Failure || copy.bytes > maxBytes ? undefined : copy;
}

async function isFitAsItIs({ path }: LocalFile): Promise<boolean> {
  // A vendor that takes WAV need not take its 64-bit form.
  return !isWideWav(await readRange(path, 0, 12)) && !(await mayHoldLocation(path));
}

/** Safari records fragmented MP4, which OpenAI accepts and then transcribes wrongly. */
async function isFragmented({ path, contentType }: LocalFile): Promise<boolean> {
  return contentType === "audio/mp4" && (await readRange(path, 0, 64 * 1024)).includes("mvex");
}

async function encode(
  { wav, durationSeconds }: Recording,
  { types, maxBytes }: Accepted,
  workspace: Workspace,
): Promise<LocalFile> {
  if (types.includes(wav.contentType) && wav.bytes <= maxBytes) return wav;

  for (const { contentType, bytesPerSecond, args } of encodings) {
    if (!types.includes(contentType) || bytesPerSecond * durationSeconds > maxBytes) continue;
    const file = await convert({ source: wav, args }, contentType, workspace);
    if (file.bytes <= maxBytes) return file;
  }
  const length = `${Math.ceil(durationSeconds)} s of sound`;
  throw new Failure("tooLarge", `${length} does not fit the vendor's ${maxBytes} bytes. Send it in parts.`);
}
