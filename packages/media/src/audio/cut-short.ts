import type { LocalFile } from "@mediabus/core/files";
import { readRange } from "../file-source.ts";
import { isWideWav } from "./wav.ts";

const maxOggPageBytes = 65_307;
/** A recorder that cannot know the length writes a size near the largest there is. */
const unknownWavBytes = 0x7f00_0000;

/** Whether a file holds less sound than it was meant to. `log` is that of the ffmpeg that decoded it. */
export async function isCutShort(file: LocalFile, decodedSeconds: number, log: string): Promise<boolean> {
  // ffmpeg takes the length of these two from the bytes that are there, so it misses nothing.
  if (file.contentType === "audio/ogg") return endsInsidePage(file);
  if (file.contentType === "audio/wav") return endsBeforeStatedSize(file);

  if (/partial file|Packet corrupt/.test(log)) return true;
  if (log.includes("Estimating duration from bitrate")) return false;
  const [, clock = "0"] = /\[info\] +Duration: ([\d:.]+)/.exec(log) ?? [];
  const statedSeconds = clock.split(":").reduce((seconds, part) => seconds * 60 + Number(part), 0);
  return decodedSeconds < statedSeconds * 0.98 - 0.5;
}

async function endsInsidePage({ path, bytes }: LocalFile): Promise<boolean> {
  const tail = await readRange(path, Math.max(0, bytes - maxOggPageBytes), bytes);
  const page = tail.subarray(tail.lastIndexOf("OggS"));
  const headerBytes = 27 + (page[26] ?? 0);
  return page.length < page.subarray(27, headerBytes).reduce((total, segment) => total + segment, headerBytes);
}

async function endsBeforeStatedSize({ path, bytes }: LocalFile): Promise<boolean> {
  const head = await readRange(path, 0, 28);
  if (isWideWav(head)) return head.readBigInt64LE(20) > bytes;
  const statedBytes = head.readUInt32LE(4);
  return statedBytes > bytes && statedBytes < unknownWavBytes;
}
