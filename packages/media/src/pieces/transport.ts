import type { Bytes, Extent } from "./bytes.ts";
import { findNextVideo } from "./signatures.ts";

const packetBytes = 188;
const blockBytes = 5000 * packetBytes;
const [syncByte, programmeMapId] = [0x47, 2];

/**
 * ffmpeg plays joined transport streams as one, but only with the first one's tracks and codecs. Another file shows by
 * a map of its tracks that differs under the same version, which a broadcaster would have raised.
 */
export async function transportExtent(bytes: Bytes, start: number): Promise<Extent> {
  const end = await findNextVideo(bytes, start + 4, "mpegts");
  const maps = new Map<string, string>();
  let lastTablesAt = start;
  for (let from = start; from < end; from += blockBytes) {
    const block = await bytes.read(from, Math.min(blockBytes, end - from));
    for (let at = 0; at + packetBytes <= block.length; at += packetBytes) {
      if (block[at] !== syncByte) return { end, next: end };
      // The list of programmes has the id 0, and comes just ahead of their maps.
      if (block.readUInt16BE(at + 1) === 0x4000) lastTablesAt = from + at;
      const map = programmeMapAt(block, at);
      if (!map) continue;
      const known = maps.get(map.version) ?? map.tracks;
      if (known !== map.tracks && lastTablesAt > start) return { end: lastTablesAt, next: lastTablesAt };
      maps.set(map.version, known);
    }
  }
  return { end, next: end };
}

function programmeMapAt(block: Buffer, at: number): { version: string; tracks: string } | undefined {
  const startsTable = (block.readUInt32BE(at) & 0x40_0030) === 0x40_0010 && block[at + 4] === 0;
  if (!startsTable || block[at + 5] !== programmeMapId) return undefined;
  const end = Math.min(at + 8 + (block.readUInt16BE(at + 6) & 0xfff), at + packetBytes);
  // The programme's number stands before its version.
  return { version: block.toString("hex", at + 8, at + 11), tracks: block.toString("hex", at + 11, end) };
}
