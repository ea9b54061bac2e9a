import { damaged } from "../faults.ts";

/** Reads the fields of a record in turn. All of Office's numbers have their low byte first. */
export class Cursor {
  readonly #data: Buffer;
  at: number;

  constructor(data: Buffer, at = 0) {
    this.#data = data;
    this.at = at;
  }

  get left(): number {
    return this.#data.length - this.at;
  }

  bytes(count: number): Buffer {
    if (count < 0 || count > this.left) throw damaged();
    this.at += count;
    return this.#data.subarray(this.at - count, this.at);
  }

  uint(bytes: 1 | 2 | 4): number {
    this.at += bytes;
    return this.#data.readUIntLE(this.at - bytes, bytes);
  }

  /** Bytes that follow their count. */
  counted(countBytes: 1 | 2 | 4): Buffer {
    return this.bytes(this.uint(countBytes));
  }

  /** UTF-16 that follows its length. */
  text(countBytes: 2 | 4 = 2): string {
    return this.bytes(2 * this.uint(countBytes)).toString("utf16le");
  }

  /** As many items as the file says, which cannot be more than it has bytes. */
  many<Item>(count: number, read: (index: number) => Item): Item[] {
    if (count > this.left) throw damaged();
    return Array.from({ length: count }, (_, index) => read(index));
  }
}

/** UTF-16, up to its first zero. */
export function wideText(bytes: Buffer | undefined): string | undefined {
  return bytes?.toString("utf16le").split("\0", 1)[0];
}

/** From a byte each of red, green and blue. */
export function colourAt(bytes: Buffer, at = 0): number {
  return bytes.readUIntBE(at, 3);
}
