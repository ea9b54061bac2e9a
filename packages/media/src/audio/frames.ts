/** Chance does not put this many headers each at the very end of the last one's frame. */
const framesInRow = 5;

const mpeg1Kbps = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const mpeg2Kbps = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const mpeg1Rates = [44_100, 48_000, 32_000];

/** The size of the frame whose header is at that place, or 0. */
export type FrameBytes = (head: Buffer, at: number) => number;

const mp3FrameBytes: FrameBytes = (head, at) => {
  const header = head.readUInt32BE(at);
  const version = (header >>> 19) & 3;
  const rate = mpeg1Rates[(header >>> 10) & 3];
  const kbps = (version === 3 ? mpeg1Kbps : mpeg2Kbps)[(header >>> 12) & 15];
  if (((header >>> 16) & 0xffe6) !== 0xffe2 || version === 1 || !rate || !kbps) return 0;
  // MPEG 2 halves both the rate and the samples in a frame. MPEG 2.5 halves the rate again.
  return Math.floor(((version === 0 ? 288_000 : 144_000) * kbps) / rate) + ((header >>> 9) & 1);
};

const aacFrameBytes: FrameBytes = (head, at) =>
  (head.readUInt16BE(at) & 0xfff6) === 0xfff0 ? (head.readUInt32BE(at + 2) >>> 5) & 0x1fff : 0;

export const frameBytesByType: Readonly<Record<string, FrameBytes>> = {
  "audio/mpeg": mp3FrameBytes,
  "audio/aac": aacFrameBytes,
};

/** The size of the ID3v2 tag that the bytes start with, or 0. */
export function id3Bytes(head: Buffer): number {
  if (head.length < 10 || head.toString("latin1", 0, 3) !== "ID3") return 0;
  const footerBytes = head.readUInt8(5) & 0x10 ? 10 : 0;
  return 10 + head.subarray(6, 10).reduce((size, byte) => size * 128 + byte, 0) + footerBytes;
}

/** Finds MP3 or AAC that starts with padding or inside a frame, as a capture of a stream or a split file does. */
export function typeByFrames(head: Buffer): string | undefined {
  for (let at = head.indexOf(0xff); at !== -1; at = head.indexOf(0xff, at + 1)) {
    if (startsRow(head, at, mp3FrameBytes)) return "audio/mpeg";
    if (startsRow(head, at, aacFrameBytes)) return "audio/aac";
  }
  return undefined;
}

export function startsRow(head: Buffer, start: number, frameBytes: FrameBytes): boolean {
  for (let count = 0, at = start; count < framesInRow; count++) {
    const bytes = at + 6 <= head.length ? frameBytes(head, at) : 0;
    if (bytes === 0) return false;
    at += bytes;
  }
  return true;
}
