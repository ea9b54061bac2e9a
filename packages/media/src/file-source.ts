import { open, stat } from "node:fs/promises";
import type { ByteSource } from "@mediabus/core/files";

/** Random access to a file on disk. It holds nothing open between reads. */
export async function fileSource(path: string): Promise<ByteSource> {
  const { size } = await stat(path);
  return { bytes: size, read: (start, end) => readRange(path, start, end) };
}

/** `end` is exclusive, and may lie past the end of the file. */
export async function readRange(path: string, start: number, end: number): Promise<Buffer> {
  await using file = await open(path);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), { position: start });
  return buffer.subarray(0, bytesRead);
}

const chunkBytes = 256 * 1024;

/** All of a file, through one buffer, so each chunk must be used up before the next is asked for. */
export async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  await using file = await open(path);
  const buffer = Buffer.allocUnsafe(chunkBytes);
  for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
    yield buffer.subarray(0, read.bytesRead);
  }
}
