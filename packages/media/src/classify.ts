import { isUtf8 } from "node:buffer";
import { constants, gunzipSync } from "node:zlib";
import type { ByteSource, Classification } from "@mediabus/core/files";
import { fileTypeFromBuffer } from "file-type";
import { id3Bytes, typeByFrames } from "./audio/frames.ts";
import { isWideWav } from "./audio/wav.ts";
import { sniffDocument } from "./document/sniff.ts";
import { documentExtensionOf } from "./document/types.ts";
import { formats } from "./formats.ts";

const headBytes = 64 * 1024;

/** file-type's spellings, where ours differ. */
const aliases: Readonly<Record<string, string>> = {
  "audio/ogg; codecs=opus": "audio/ogg",
  "audio/x-m4a": "audio/mp4",
  "audio/vnd.dolby.dd-raw": "audio/ac3",
  "application/ogg": "video/ogg",
  "image/heic-sequence": "image/heic",
  "image/heif-sequence": "image/heif",
  "video/x-m4v": "video/mp4",
  "video/3gpp2": "video/3gpp",
  "video/vnd.avi": "video/x-msvideo",
  "video/MP1S": "video/mpeg",
  "video/MP2P": "video/mpeg",
};

/** Containers whose signature is the same with pictures and without. */
const mayBeSoundOnly = new Set(["video/mp4", "video/quicktime", "video/3gpp", "video/webm", "video/matroska"]);

const asfVideoStream = Buffer.from("c0ef19bc4d5bcf11a8fd00805f5c442b", "hex");

/** Says what a file is from its bytes alone, in as few reads as its format allows. */
export async function classify(source: ByteSource): Promise<Classification> {
  const contentType = await sniff(source);
  const kind = documentExtensionOf(contentType) ? "document" : formats[contentType]?.kind;
  return kind ? { contentType, kind } : { contentType };
}

async function sniff(source: ByteSource): Promise<string> {
  const head = await readHead(source, 0);
  if (head.toString("latin1", 0, 3) === "ID3" && !isText(head)) return sniffBehindTag(source, head);

  // Some signatures are only letters: "BMW" starts like a bitmap. So text goes first, unless a header's numbers follow,
  // since a telephone's samples and a grey scan's pixels are all printable.
  const isMedia = hasNumbers(head) && (await signatureOf(head)) in formats;
  const document = isMedia ? undefined : await sniffDocument(source, head);
  if (document) return document;

  const type = await signatureOf(head);
  if (type === "application/gzip" && isLottie(head)) return "application/x-tgsticker";
  if (type.endsWith("asf")) return head.includes(asfVideoStream) ? "video/x-ms-wmv" : "audio/x-ms-wma";
  if (!mayBeSoundOnly.has(type)) return type;

  const { hasOnlySound } = await import("./tracks.ts");
  return (await hasOnlySound(source, head)) ? type.replace("video/", "audio/") : type;
}

/** In UTF-16, whose mark looks like a frame of MP3, zeros are halves of letters. */
function hasNumbers(head: Buffer): boolean {
  return head.subarray(0, 16).includes(0) && !["fffe", "feff"].includes(head.toString("hex", 0, 2));
}

async function readHead(source: ByteSource, start: number): Promise<Buffer> {
  if (start >= source.bytes) return Buffer.alloc(0);
  return Buffer.from(await source.read(start, Math.min(start + headBytes, source.bytes)));
}

async function signatureOf(head: Buffer): Promise<string> {
  if (isSilk(head)) return "audio/silk";
  const type = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime;
  if (type) return aliases[type] ?? type;
  // file-type wants to see a TIFF's directory, which is often at its end.
  if (["II*\0", "MM\0*"].includes(head.toString("latin1", 0, 4))) return "image/tiff";
  return isWideWav(head) ? "audio/wav" : (typeByFrames(head) ?? "application/octet-stream");
}

/** WeChat and QQ put one byte before the signature. */
function isSilk(head: Buffer): boolean {
  return [0, 1].includes(head.subarray(0, 10).indexOf("#!SILK_V3"));
}

function isText(head: Buffer): boolean {
  return head.every((byte) => byte >= 0x20 || byte === 0x09 || byte === 0x0a || byte === 0x0d) && isUtf8(head);
}

/** An ID3 tag can hold megabytes of cover art, and leads AAC and FLAC as well as MP3. */
async function sniffBehindTag(source: ByteSource, head: Buffer): Promise<string> {
  const tagBytes = id3Bytes(head);
  const sound = tagBytes < headBytes / 2 ? head.subarray(tagBytes) : await readHead(source, tagBytes);
  const type = await signatureOf(sound);
  return formats[type]?.kind === "audio" ? type : "audio/mpeg";
}

/** Telegram's animated stickers are gzipped Lottie: drawing instructions, with no picture in them. */
function isLottie(head: Buffer): boolean {
  try {
    const start = gunzipSync(head.subarray(0, 1024), { finishFlush: constants.Z_SYNC_FLUSH });
    return /^\s*\{.*"(tgs|fr)"\s*:/s.test(start.toString("latin1", 0, 1024));
  } catch {
    return false;
  }
}
