import type { StoredFile } from "./inbox.ts";

const chunkBytes = 8 * 1024 * 1024;

export async function hasSameBytes(one: StoredFile, other: StoredFile): Promise<boolean> {
  if (one.bytes !== other.bytes) return false;
  for (let start = 0; start < one.bytes; start += chunkBytes) {
    const end = Math.min(start + chunkBytes, one.bytes);
    const [a, b] = await Promise.all([one.read(start, end), other.read(start, end)]);
    if (a.some((byte, index) => byte !== b[index])) return false;
  }
  return true;
}
