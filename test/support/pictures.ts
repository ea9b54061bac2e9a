import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { crc32, deflateSync } from "node:zlib";
import { mediaTools } from "./fixtures.ts";

/** Decodes a picture as it is stored, with no regard for a rotation in its metadata. */
export async function pixelsOf(path: string) {
  const args = [
    "-v",
    "error",
    "-noautorotate",
    "-i",
    path,
    "-c:v",
    "ppm",
    "-pix_fmt",
    "rgb24",
    "-f",
    "image2pipe",
    "-",
  ];
  const { stdout } = await promisify(execFile)(mediaTools.ffmpegPath, args, { encoding: "buffer", maxBuffer: 1e8 });
  const [, width = 0, height = 0] = stdout.toString("latin1", 0, 32).split(/\s/).map(Number);
  const data = stdout.subarray(-width * height * 3);

  /** Red, green and blue at a point given as fractions of the width and height. */
  function at(x: number, y: number) {
    const offset = (Math.floor(y * height) * width + Math.floor(x * width)) * 3;
    return [...data.subarray(offset, offset + 3)];
  }
  function colourAt(x: number, y: number) {
    const bits = at(x, y).reduce((total, value) => total * 2 + Number(value > 100), 0);
    return ["black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"][bits];
  }
  return { width, height, data, at, colourAt };
}

/** Adds an EXIF block with an orientation and a GPS directory whose map datum is the text "SECRET-PLACE". */
export function withExif(jpeg: Buffer, orientation: number) {
  const main = `0002 0112 0003 00000001 000${orientation}0000 8825 0004 00000001 00000026 00000000`;
  const gps = "0001 0012 0002 0000000d 00000038 00000000";
  const tiff = Buffer.from(`4d4d002a00000008 ${main} ${gps}`.replaceAll(" ", ""), "hex");
  const block = Buffer.concat([Buffer.from("Exif\0\0"), tiff, Buffer.from("SECRET-PLACE\0")]);
  return Buffer.concat([jpeg.subarray(0, 2), Buffer.from([0xff, 0xe1, 0, block.length + 2]), block, jpeg.subarray(2)]);
}

function pngChunk(type: string, data: Buffer) {
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  chunk.writeUInt32BE(data.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return chunk;
}

/** A black PNG of one bit a pixel: some kilobytes, however many pixels. Given `rows`, its data stops after them. */
export function blackPng(width: number, height: number, rows = height) {
  return pngOf(width, height, 1, Buffer.alloc((Math.ceil(width / 8) + 1) * rows));
}

function pngOf(width: number, height: number, bits: number, rows: Buffer) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, bits, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    pngChunk("IHDR", header),
    pngChunk("IDAT", deflateSync(rows)),
    pngChunk("IEND", Buffer.alloc(0)),
  ]);
}

/** A PNG of one grey byte a pixel. */
export function greyPng({ width, height, pixels }: { width: number; height: number; pixels: Buffer }) {
  const rows = Array.from({ length: height }, (_, row) => [
    Buffer.of(0),
    pixels.subarray(row * width, (row + 1) * width),
  ]);
  return pngOf(width, height, 8, Buffer.concat(rows.flat()));
}
