import type { ByteSource } from "@mediabus/core/files";
import { id3Bytes } from "../audio/frames.ts";
import { classify } from "../classify.ts";
import type { Source } from "../ffmpeg.ts";
import { fileSource } from "../file-source.ts";
import { formatOf } from "../formats.ts";
import { aviExtent } from "./avi.ts";
import { Bytes, type Extent } from "./bytes.ts";
import { framesExtent } from "./frames.ts";
import { oggExtent } from "./ogg.ts";
import { findNextFile, findNextVideo } from "./signatures.ts";
import { transportExtent } from "./transport.ts";
import { wavExtent } from "./wav.ts";

/** One of the files that were joined end to end. Most files are one piece. */
export interface Piece extends Omit<Extent, "end" | "next"> {
  source: Source;
}

/** FLAC numbers its frames from zero. In Ogg a tag editor may leave a jump too, but then the clock starts on time. */
export function lacksStart({ source, skipsStart }: Piece, firstSeconds: number): boolean {
  return firstSeconds > 0.05 && (skipsStart || source.contentType === "audio/flac");
}

type FindExtent = (bytes: Bytes, start: number, contentType: string) => Promise<Extent>;

/** By demuxer. ffmpeg reads the other formats past a join by itself. */
const extents: Readonly<Record<string, FindExtent>> = {
  ogg: oggExtent,
  wav: wavExtent,
  mp3: framesExtent,
  aac: framesExtent,
  mov: async (bytes, start) => upToNextFile(bytes, await endOfBoxes(bytes, start)),
  matroska: matroskaExtent,
  aiff: aiffExtent,
  avi: aviExtent,
  flac: async (bytes, start) => upToNextFile(bytes, start + id3Bytes(await bytes.read(start, 10)) + 4),
  caf: cafExtent,
  asf: asfExtent,
  amr: (bytes, start) => upToNextFile(bytes, start + 4),
  silk: (bytes, start) => upToNextFile(bytes, start + 4),
  flv: upToNextVideo,
  mpegts: transportExtent,
  mpeg: upToNextVideo,
};

/** Finds the files in a file. A decoder would stop at the end of the first, or stumble over the second's header. */
export async function* piecesOf(file: Source): AsyncGenerator<Piece> {
  const whole = await fileSource(file.path);
  const bytes = new Bytes(whole);
  for (let start = 0, { contentType } = file; ; ) {
    const findExtent = extents[formatOf(contentType).demuxer];
    if (!findExtent)
      return yield { source: start ? { ...file, contentType, range: { start, end: bytes.size } } : file };

    const { end, next, ...facts } = await findExtent(bytes, start, contentType);
    const isWholeFile = start === 0 && end >= bytes.size;
    yield { ...facts, source: isWholeFile ? file : { path: file.path, contentType, range: { start, end } } };

    if (next >= bytes.size || next <= start) return;
    const found = await classify(from(next, whole));
    if (found.kind !== "audio" && found.kind !== "video") return;
    [start, contentType] = [next, found.contentType];
  }
}

function from(offset: number, { bytes, read }: ByteSource): ByteSource {
  return { bytes: bytes - offset, read: (start, end) => read(offset + start, offset + end) };
}

async function upToNextFile(bytes: Bytes, searchFrom: number, flac = true): Promise<Extent> {
  const next = await findNextFile(bytes, searchFrom, { flac });
  return { end: next, next };
}

async function upToNextVideo(bytes: Bytes, start: number, contentType: string): Promise<Extent> {
  const next = await findNextVideo(bytes, start + 4, formatOf(contentType).demuxer);
  return { end: next, next };
}

/** Where an MP4's boxes end. If the last claims more than there is, another file may start inside it. */
async function endOfBoxes(bytes: Bytes, start: number): Promise<number> {
  for (let at = start; ; ) {
    const box = await bytes.read(at, 16);
    if (box.length < 16) return at;
    const name = box.toString("latin1", 4, 8);
    const size = box.readUInt32BE() === 1 ? Number(box.readBigUInt64BE(8)) : box.readUInt32BE();
    if (at > start && name === "ftyp") return at;
    if (size < 8 || at + size > bytes.size || !/^[ -~]{4}$/.test(name)) return Math.max(at, start + 8);
    at += size;
  }
}

/** A segment that states its size may have any file attached inside it. A browser's states none. */
async function matroskaExtent(bytes: Bytes, start: number): Promise<Extent> {
  const head = await bytes.read(start, 256);
  const sizeAt = head.indexOf("18538067", 0, "hex") + 4;
  const width = Math.clz32(head[sizeAt] ?? 0) - 23;
  const size = head
    .subarray(sizeAt + 1, sizeAt + width)
    .reduce((sum, byte) => sum * 256 + byte, (head[sizeAt] ?? 0) & (0xff >> width));
  const end = start + sizeAt + width + size;
  const isKnown = end <= bytes.size && size !== 2 ** (7 * width) - 1;
  return upToNextFile(bytes, isKnown ? end : start + 4, isKnown);
}

/** ffmpeg reads no further than an AIFF's header says. More than a tag's worth behind that is sound that it misses. */
async function aiffExtent(bytes: Bytes, start: number): Promise<Extent> {
  const extent = await upToNextFile(bytes, start + 4);
  const head = await bytes.read(start, 8);
  const statedEnd = start + 8 + (head.length === 8 ? head.readUInt32BE(4) : 0);
  const isTag = (await bytes.text(statedEnd, 3)) === "ID3";
  const missesSound = statedEnd > start + 8 && extent.end - statedEnd > 4096 && !isTag;
  return { ...extent, ...((missesSound || statedEnd > extent.end + 1) && { isCutShort: true }) };
}

/** A recorder that cannot know the sound's size states -1. */
async function cafExtent(bytes: Bytes, start: number): Promise<Extent> {
  const extent = await upToNextFile(bytes, start + 4, false);
  for (let at = start + 8; at + 12 <= extent.end; ) {
    const chunk = await bytes.read(at, 12);
    const size = Number(chunk.readBigInt64BE(4));
    if (size < 0) return { ...extent, isCutShort: false };
    at += 12 + size;
    if (chunk.toString("latin1", 0, 4) === "data" && at > extent.end) return { ...extent, isCutShort: true };
  }
  return extent;
}

/** The packets follow the header, as one object. A broadcast's states a size that covers none of them. */
async function asfExtent(bytes: Bytes, start: number): Promise<Extent> {
  const extent = await upToNextFile(bytes, start + 4);
  const endOfObject = async (at: number): Promise<number> => {
    const size = await bytes.read(at + 16, 8);
    return size.length < 8 ? Infinity : at + Number(size.readBigUInt64LE());
  };
  return { ...extent, ...((await endOfObject(await endOfObject(start))) > extent.end && { isCutShort: true }) };
}
