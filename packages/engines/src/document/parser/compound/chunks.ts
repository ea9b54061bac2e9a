import { damaged } from "../faults.ts";

export const chunkHeadBytes = 8;

/** A record as PowerPoint has them, and the drawings of Word and Excel. It holds either data or more chunks. */
export class Chunk {
  readonly type: number;
  /** Tells apart chunks of one type. */
  readonly instance: number;
  readonly data: Buffer;
  #children?: Chunk[];

  constructor(bytes: Buffer, at = 0) {
    if (at + chunkHeadBytes > bytes.length) throw damaged();
    this.instance = bytes.readUInt16LE(at) >> 4;
    this.type = bytes.readUInt16LE(at + 2);
    this.data = bytes.subarray(at + chunkHeadBytes, at + chunkHeadBytes + bytes.readUInt32LE(at + 4));
  }

  /** With its head. */
  get size(): number {
    return chunkHeadBytes + this.data.length;
  }

  get children(): Chunk[] {
    this.#children ??= chunksIn(this.data);
    return this.#children;
  }

  all(type: number): Chunk[] {
    return this.children.filter((child) => child.type === type);
  }

  child(type: number, instance?: number): Chunk | undefined {
    return this.children.find((child) => child.type === type && (instance ?? child.instance) === child.instance);
  }
}

export function chunksIn(bytes: Buffer): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = 0; at + chunkHeadBytes <= bytes.length; at += chunks.at(-1)?.size ?? 0)
    chunks.push(new Chunk(bytes, at));
  return chunks;
}
