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
