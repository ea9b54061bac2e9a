import { id3Bytes, typeByFrames } from "../audio/frames.ts";
import type { Bytes } from "./bytes.ts";

/** How the formats that may hold video start, by demuxer. Each is long enough that media do not hold it by chance. */
const videoStarts = {
  matroska: String.raw`\x1a\x45\xdf\xa3.{1,8}\x42[\x82\x86]`,
  mov: String.raw`\0\0\0.ftyp[ -~]{4}`,
  asf: String.raw`\x30\x26\xb2\x75\x8e\x66\xcf\x11`,
  ogg: String.raw`OggS\0\x02\0{8}`,
  avi: "RIFF.{4}AVI LIST",
  flv: String.raw`FLV\x01[\x01\x04\x05]\0\0\0\x09`,
  mpegts: String.raw`\x47\x40(?:\0[\x10-\x1f]\0\0\xb0|\x11[\x10-\x1f]\0\x42\xf0).{181}\x47`,
  mpeg: String.raw`\0\0\x01\xba[\x21\x44].{7,9}\0\0\x01\xbb`,
};
/** These repeat their start all along, and ffmpeg reads past a join by itself. */
const broadcasts = ["mpegts", "mpeg"];

const starts = [
  ...Object.values(videoStarts),
  String.raw`RIFF.{4}WAVE|RF64.{4}WAVE|FORM.{4}AIF[FC]|caff\0\x01\0\0desc`,
  String.raw`#!AMR(?:-WB)?\n|\x02?#!SILK_V3`,
  String.raw`ID3[\x02-\x04]\0`,
];
const anyStart = new RegExp(starts.join("|"), "s");
const anyStartOrFlac = new RegExp([...starts, String.raw`fLaC[\0\x80]\0\0\x22`].join("|"), "s");

/**
 * Where the next file starts, or `end`. FLAC's signature also stands in the header of a container that holds FLAC, so a
 * search that starts in such a header must not ask for it.
 */
export async function findNextFile(
  bytes: Bytes,
  from: number,
  { end = bytes.size, flac = true } = {},
): Promise<number> {
  for (let at = from; ; at++) {
    at = await bytes.search(flac ? anyStartOrFlac : anyStart, at, end);
    const tagBytes = id3Bytes(await bytes.read(at, 10));
    if (at === end || tagBytes === 0) return at;
    // A tag starts a file only if sound follows it. It may as well end one.
    const behind = await bytes.read(at + tagBytes, 16 * 1024);
    if (behind.toString("latin1", 0, 4) === "fLaC") return at;
    if (behind.toString("latin1", 0, 16).search(anyStart) !== 0 && typeByFrames(behind)) return at;
  }
}

/** Where the next video starts. For a stream whose packets may hold tags and raw sound, which start no file there. */
export function findNextVideo(bytes: Bytes, from: number, demuxer: string): Promise<number> {
  const others = Object.entries(videoStarts).filter(([name]) => name !== demuxer || !broadcasts.includes(name));
  return bytes.search(new RegExp(others.map(([, start]) => start).join("|"), "s"), from);
}
