import { blockBytes } from "../protocol.ts";

const maxKeptBlocks = 32;

/** A document's bytes. Only those that are read are fetched, and only the latest are kept. */
export class Input {
  readonly size: number;
  /** The one that came with it. */
  readonly password?: string;
  readonly #fetchBlock: (index: number) => Buffer;
  readonly #blocks = new Map<number, Buffer>();

  static of(bytes: Buffer, password?: string): Input {
    const block = (index: number): Buffer => bytes.subarray(index * blockBytes, (index + 1) * blockBytes);
    return new Input(bytes.length, block(0), block, password);
  }

  constructor(size: number, firstBlock: Buffer, fetchBlock: (index: number) => Buffer, password?: string) {
    this.size = size;
    this.password = password;
    this.#fetchBlock = fetchBlock;
    this.#blocks.set(0, firstBlock);
  }

  /** Fewer bytes where the file ends. They may be the kept ones, so they are not to be changed. */
  read(start = 0, end = this.size): Buffer {
    const chunks = [...this.chunks(start, end)];
    return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
  }

  *chunks(start = 0, end = this.size): Generator<Buffer> {
    for (let index = Math.floor(start / blockBytes); index * blockBytes < Math.min(end, this.size); index++) {
      const offset = index * blockBytes;
      yield this.#block(index).subarray(Math.max(start - offset, 0), end - offset);
    }
  }

  #block(index: number): Buffer {
    const block = this.#blocks.get(index) ?? this.#fetchBlock(index);
    this.#blocks.delete(index);
    this.#blocks.set(index, block);
    const [oldest] = this.#blocks.keys();
    if (oldest !== undefined && this.#blocks.size > maxKeptBlocks) this.#blocks.delete(oldest);
    return block;
  }
}
