import { id3Bytes, typeByFrames } from "../audio/frames.ts";
import type { Bytes } from "./bytes.ts";

/** How files start. Each is long enough that compressed sound does not hold it by chance. */
const starts = [
  String.raw`OggS\0\x02\0{8}`,
  String.raw`RIFF.{4}WAVE|RF64.{4}WAVE|FORM.{4}AIF[FC]|caff\0\x01\0\0desc`,
  String.raw`\x1a\x45\xdf\xa3.{1,8}\x42[\x82\x86]`,
  String.raw`\0\0\0.ftyp[ -~]{4}`,
  String.raw`\x30\x26\xb2\x75\x8e\x66\xcf\x11`,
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
