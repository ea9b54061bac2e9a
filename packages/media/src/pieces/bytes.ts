import type { ByteSource } from "@mediabus/core/files";

const blockBytes = 1024 * 1024;
/** Longer than anything that is searched for. */
const overlapBytes = 256;

/** A file for walking through in many small reads. It holds one block of it at a time. */
export class Bytes {
  readonly size: number;
  readonly #source: ByteSource;
  #block: Buffer = Buffer.alloc(0);
  #blockStart = 0;

  constructor(source: ByteSource) {
    this.#source = source;
    this.size = source.bytes;
  }

  /** Gives less at the end of the file. */
  async read(start: number, length: number): Promise<Buffer> {
    const end = Math.min(start + length, this.size);
    if (start >= end) return Buffer.alloc(0);
    if (start < this.#blockStart || end > this.#blockStart + this.#block.length) {
      const block = await this.#source.read(start, Math.min(Math.max(end, start + blockBytes), this.size));
      this.#block = Buffer.from(block.buffer, block.byteOffset, block.length);
      this.#blockStart = start;
    }
    return this.#block.subarray(start - this.#blockStart, end - this.#blockStart);
  }

  /** One character for each byte. */
  async text(start: number, length: number): Promise<string> {
    return (await this.read(start, length)).toString("latin1");
  }

  /** Where a pattern first matches from `start` on, or `end` if that comes first. */
  async search(pattern: RegExp, start: number, end = this.size): Promise<number> {
    const stepBytes = blockBytes / 16;
    for (let at = start; at < end; at += stepBytes) {
      const index = (await this.text(at, Math.min(stepBytes, end - at) + overlapBytes)).search(pattern);
      if (index !== -1 && index < stepBytes) return Math.min(at + index, end);
    }
    return end;
  }
}

/** How far one file reaches inside bytes that may hold several, and what its structure says of it. */
export interface Extent {
  /** Where its sound ends. */
  end: number;
  /** Where the next file starts, or the bytes end. */
  next: number;
  /** Unset where the structure cannot tell, and only the decoder can. */
  isCutShort?: boolean;
  isDamaged?: boolean;
  /** Whether its numbering jumps between the header and the first sound or picture. */
  skipsStart?: boolean;
  /** Whether sound goes on past the length in the header. */
  overruns?: boolean;
}
