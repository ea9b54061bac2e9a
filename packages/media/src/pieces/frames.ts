import { type FrameBytes, frameBytesByType, id3Bytes, startsRow } from "../audio/frames.ts";
import type { Bytes, Extent } from "./bytes.ts";
import { findNextFile } from "./signatures.ts";

/** Holds a row of the largest frames. */
const rowBytes = 16 * 1024;
/** The bits of a frame's header that give its version and rate, and for AAC its channels. */
const formatMasks: Readonly<Record<string, number>> = { "audio/mpeg": 0x001e_0c00, "audio/aac": 0x0000_fdc0 };
const closingTag = /^(TAG|APETAGEX|LYRICSBEGIN|ID3)/;

/**
 * Follows MP3 or AAC frame by frame. A file ends at a tag, or where the format changes. Anything else between frames is
 * damage, which ffmpeg would skip without a word or mistake a tag for.
 */
export async function framesExtent(bytes: Bytes, start: number, contentType: string): Promise<Extent> {
  const frameBytes = frameBytesByType[contentType] as FrameBytes;
  const formatOf = (head: Buffer): number => head.readUInt32BE() & (formatMasks[contentType] as number);
  const afterTag = start + id3Bytes(await bytes.read(start, 10));
  const first = await findRow(bytes, afterTag, Math.min(afterTag + 4 * rowBytes, bytes.size), frameBytes);
  // Layers I and II, a free bit rate, or only a few frames.
  if (first === undefined) return { end: bytes.size, next: bytes.size };

  const format = formatOf(await bytes.read(first, 4));
  let isDamaged = false;
  for (let at = first, previous = first; ; ) {
    const head = await bytes.read(at, 40);
    const size = head.length >= 6 ? frameBytes(head, 0) : 0;
    if (size > 0 && formatOf(head) === format && (at === first || !isInfoFrame(head))) {
      [previous, at] = [at, at + size];
      continue;
    }
    // Segments of a broadcast each start with a tag, and ffmpeg's AAC demuxer steps over those.
    if (contentType === "audio/aac" && id3Bytes(head) > 0 && at + id3Bytes(head) < bytes.size) {
      at += id3Bytes(head);
      continue;
    }

    const row = await findRow(bytes, at, bytes.size, frameBytes);
    const next = await findNextFile(bytes, previous + 1, { end: row ?? bytes.size });
    const startsAnew = async (): Promise<boolean> => {
      const resumed = await bytes.read(next, 40);
      return closingTag.test(head.toString("latin1")) || isInfoFrame(resumed) || formatOf(resumed) !== format;
    };
    if (next !== row || (await startsAnew())) {
      // An unfinished last frame lacks a few hundredths of a second, but tells of a file that was cut.
      const isCutShort = next < at || (next === bytes.size && head.length < 6 && head[0] === 0xff);
      return { end: Math.min(at, next), next, isDamaged, ...(isCutShort && { isCutShort }) };
    }
    [at, isDamaged] = [row, true];
  }
}

/** An MP3 encoder's first frame, which holds the file's length in place of sound. */
function isInfoFrame(head: Buffer): boolean {
  return head[8] === 0 && /^.{6}\0{7,30}(Xing|Info|VBRI)/s.test(head.toString("latin1"));
}

async function findRow(bytes: Bytes, start: number, end: number, frameBytes: FrameBytes): Promise<number | undefined> {
  for (let from = start; from < end; from += rowBytes) {
    const block = await bytes.read(from, 2 * rowBytes);
    for (let at = block.indexOf(0xff); at !== -1 && at < rowBytes; at = block.indexOf(0xff, at + 1)) {
      if (startsRow(block, at, frameBytes)) return from + at;
    }
  }
  return undefined;
}
