import { readFile, stat } from "node:fs/promises";
import type { LocalFile } from "@mediabus/core/files";
import { readTiff } from "./tiff.ts";

/** The check holds the file in memory. */
const maxCheckedBytes = 128 * 1024 * 1024;

/** Each follows the format's own structure, since phones put a clip or their own data behind a picture's end. */
const wholeChecks: Readonly<Record<string, (bytes: Buffer) => boolean>> = {
  "image/jpeg": isWholeJpeg,
  "image/gif": isWholeGif,
  "image/png": isWholePng,
  "image/apng": isWholePng,
  "image/webp": (bytes) => bytes.readUInt32LE(4) <= bytes.length,
  "image/bmp": (bytes) => bytes.readUInt32LE(2) <= bytes.length,
  "image/heic": isWholeHeif,
  "image/heif": isWholeHeif,
  "image/avif": isWholeHeif,
};

/** Whether a picture whose header is sound ends early. ffmpeg fills in what is missing, and exits with 0. */
export async function isCutShort({ path, contentType }: Pick<LocalFile, "path" | "contentType">): Promise<boolean> {
  if (contentType === "image/tiff") return (await readTiff(path)).isCutShort;
  const isWhole = wholeChecks[contentType];
  if (!isWhole || (await stat(path)).size > maxCheckedBytes) return false;
  return !isWhole(await readFile(path));
}

function isWholeJpeg(bytes: Buffer): boolean {
  const [startOfScan, endOfImage] = [0xda, Buffer.from([0xff, 0xd9])];
  let at = 2;
  // The segments are stepped over because one may hold a thumbnail, which has an end marker of its own.
  while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== startOfScan) {
    at += bytes[at + 1] === 0xff ? 1 : 2 + bytes.readUInt16BE(at + 2);
  }
  return bytes.includes(endOfImage, at);
}

function isWholeGif(bytes: Buffer): boolean {
  const [extension, frame] = [0x21, 0x2c];
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 6 << (flags & 7) : 0);
  let at = 13 + paletteBytes(bytes[10]);
  while (bytes[at] === extension || bytes[at] === frame) {
    at += bytes[at] === extension ? 2 : 11 + paletteBytes(bytes[at + 9]);
    while (bytes[at]) at += 1 + bytes.readUInt8(at);
    at += 1;
  }
  return at <= bytes.length;
}

function isWholePng(bytes: Buffer): boolean {
  for (let at = 8; at + 8 <= bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    if (bytes.toString("latin1", at + 4, at + 8) === "IEND") return true;
  }
  return false;
}

function isWholeHeif(bytes: Buffer): boolean {
  for (let at = 0; at + 16 <= bytes.length; ) {
    const stated = bytes.readUInt32BE(at);
    const size = stated === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : stated;
    if (size < 8) break;
    if (bytes.toString("latin1", at + 4, at + 8) === "mdat" && at + size > bytes.length) return false;
    at += size;
  }
  return true;
}
