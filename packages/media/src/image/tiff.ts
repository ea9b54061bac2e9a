import { fileSource } from "../file-source.ts";
import { Bytes } from "../pieces/bytes.ts";

const tags = { subfileType: 254, stripStarts: 273, stripSizes: 279, tileStarts: 324, tileSizes: 325 };
/** The bits of `subfileType` that mark a thumbnail or a mask. */
const notAPage = 0b101;
const entryBytes = 12;
const maxDirectories = 10_000;
const maxStrips = 100_000;

/** Follows a TIFF's directories. ffmpeg reads the first alone, and leaves black what its strips lack. */
export async function readTiff(path: string): Promise<{ pageCount: number; isCutShort: boolean }> {
  const bytes = new Bytes(await fileSource(path));
  const isLittleEndian = (await bytes.text(0, 2)) === "II";

  async function numbers(start: number, width: number, count = 1): Promise<number[]> {
    const data = await bytes.read(start, width * count);
    const read = (at: number): number => (isLittleEndian ? data.readUIntLE(at, width) : data.readUIntBE(at, width));
    return Array.from({ length: Math.floor(data.length / width) }, (_, index) => read(index * width));
  }
  const number = async (start: number, width: number): Promise<number> => (await numbers(start, width))[0] ?? 0;

  async function valuesOf(directory: number, tag: number): Promise<number[]> {
    const words = await numbers(directory + 2, 2, ((await number(directory, 2)) * entryBytes) / 2);
    const index = words.findIndex((word, at) => word === tag && at % (entryBytes / 2) === 0);
    if (index === -1) return [];
    const entry = directory + 2 + 2 * index;
    const width = words[index + 1] === 3 ? 2 : 4;
    const count = Math.min(await number(entry + 4, 4), maxStrips);
    return numbers(width * count <= 4 ? entry + 8 : await number(entry + 8, 4), width, count);
  }

  const first = await number(4, 4);
  const starts = [...(await valuesOf(first, tags.stripStarts)), ...(await valuesOf(first, tags.tileStarts))];
  const sizes = [...(await valuesOf(first, tags.stripSizes)), ...(await valuesOf(first, tags.tileSizes))];
  let isCutShort = starts.some((start, index) => start + (sizes[index] ?? 0) > bytes.size);

  const seen = new Set<number>();
  let pageCount = 0;
  for (let at = first; at !== 0 && !seen.has(at) && seen.size < maxDirectories; ) {
    seen.add(at);
    const entryCount = await number(at, 2);
    const link = at + 2 + entryCount * entryBytes;
    isCutShort ||= link > bytes.size;
    // Entries are in order of tag, and no usual one comes before this.
    const type = (await number(at + 2, 2)) === tags.subfileType ? await number(at + 10, 4) : 0;
    if (link <= bytes.size && (type & notAPage) === 0) pageCount++;
    at = await number(link, 4);
  }
  return { pageCount, isCutShort };
}
