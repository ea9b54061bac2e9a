import { id3Bytes } from "../audio/frames.ts";
import { isWideWav } from "../audio/wav.ts";
import type { Bytes, Extent } from "./bytes.ts";
import { findNextFile } from "./signatures.ts";

/** A recorder that cannot know the length writes a size near the largest there is. */
const unknownBytes = 0x7f00_0000;
const usualTrailer = /LIST|id3 |ID3[ 2-4]|cue |smpl|bext|iXML|axml|_PMX|JUNK|PEAK|guan|TAG|APETAGEX/;
/** How far from the end to look for chunks behind sound of unknown length. */
const maxTrailerBytes = 1024 * 1024;

/** A streamed WAV's header covers only its first stretch, or nothing. What follows is sound, unless it is chunks. */
export async function wavExtent(bytes: Bytes, start: number): Promise<Extent> {
  const data = await findData(bytes, start);
  if (!data) return { end: bytes.size, next: bytes.size };

  const statedEnd = data.start + data.size;
  const next = await findNextFile(bytes, data.start);
  if (statedEnd > next && data.isKnown) return { end: next, next, isCutShort: true, isDamaged: false };

  const whole = { next, isCutShort: false, isDamaged: false };
  for (const end of [statedEnd, statedEnd + (data.size % 2)]) {
    if (end <= next && (await isTrailer(bytes, end, next))) return { ...whole, end: next };
  }
  let end = Math.max(data.isKnown ? statedEnd : data.start, next - maxTrailerBytes) - 1;
  do end = await bytes.search(usualTrailer, end + 1, next);
  while (!(await isTrailer(bytes, end, next)));
  return { ...whole, end, overruns: data.isKnown || end < next };
}

async function findData(
  bytes: Bytes,
  start: number,
): Promise<{ start: number; size: number; isKnown: boolean } | undefined> {
  const head = await bytes.read(start, 36);
  for (let at = start + 12; at + 8 <= bytes.size; ) {
    const chunk = await bytes.read(at, 8);
    const size = chunk.readUInt32LE(4);
    if (chunk.toString("latin1", 0, 4) === "data") {
      if (!isWideWav(head) || head.length < 36) return { start: at + 8, size, isKnown: size < unknownBytes };
      const wideSize = Number(head.readBigInt64LE(28));
      return { start: at + 8, size: Math.max(wideSize, 0), isKnown: true };
    }
    at += 8 + size + (size % 2);
  }
  return undefined;
}

/** Whether there is nothing but chunks and tags from `start` to `end`. */
async function isTrailer(bytes: Bytes, start: number, end: number): Promise<boolean> {
  for (let at = start; end - at >= 8; ) {
    const head = await bytes.read(at, 12);
    const text = head.toString("latin1");
    // These are unmistakable, even with their ends cut off.
    if (/^(LIST.{4}(INFO|adtl)|id3 .{4}ID3|APETAGEX)/is.test(text)) return true;
    if (text.startsWith("TAG") && end - at === 128) return true;
    const size = /^[ -~]{4}/.test(text) ? 8 + head.readUInt32LE(4) : id3Bytes(head);
    if (size === 0 || at + size > end) return false;
    at += size;
    if (size % 2 && (await bytes.read(at, 1))[0] === 0) at++;
  }
  return true;
}
