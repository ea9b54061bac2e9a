import type { Bytes, Extent } from "./bytes.ts";
import { findNextFile } from "./signatures.ts";

/** Follows an AVI's chunks. Where one is overwritten, ffmpeg finds its way to the next without a word. */
export async function aviExtent(bytes: Bytes, start: number): Promise<Extent> {
  const toTheEnd = { end: bytes.size, next: bytes.size };
  const statedEnd = start + 8 + (await bytes.read(start, 8)).readUInt32LE(4);
  for (let at = start + 12; at + 12 <= bytes.size; ) {
    const chunk = await bytes.read(at, 12);
    const text = chunk.toString("latin1");
    if (/^RIFF.{4}AVI /s.test(text)) return { end: at, next: at };
    if (at >= statedEnd && statedEnd > start + 12 && !text.startsWith("RIFF")) {
      const next = await findNextFile(bytes, at, { end: at + 1 });
      if (next === at) return { end: at, next };
    }
    if (!/^[\w ]{4}/.test(text)) return { ...toTheEnd, isDamaged: at < statedEnd };
    const size = chunk.readUInt32LE(4);
    // Only the lists that hold packets are entered.
    at += /^(RIFF|LIST.{4}(movi|rec ))/s.test(text) ? 12 : 8 + size + (size % 2);
    if (at > bytes.size + 1) return { ...toTheEnd, isCutShort: true };
  }
  return toTheEnd;
}
