import { type FileHandle, open } from "node:fs/promises";

export interface Tensor {
  name: string;
  /** Outermost dimension first. */
  shape: number[];
  values: Float32Array;
}

interface Entry {
  shape: number[];
  data_offsets: [number, number];
}

/** Reads a pinned file of 32-bit tensors, one at a time. The format is a length, a JSON index and the data. */
export async function* readTensors(path: string): AsyncGenerator<Tensor> {
  await using file = await open(path);
  const indexBytes = Number((await readBytes(file, 0, 8)).readBigUInt64LE());
  const index: Record<string, Entry> = JSON.parse((await readBytes(file, 8, indexBytes)).toString());
  for (const [name, entry] of Object.entries(index)) {
    if (name === "__metadata__") continue;
    const [start, end] = entry.data_offsets;
    const bytes = await readBytes(file, 8 + indexBytes + start, end - start);
    yield { name, shape: entry.shape, values: new Float32Array(bytes.buffer) };
  }
}

async function readBytes(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer } = await file.read({ buffer: Buffer.alloc(length), position });
  return buffer;
}
