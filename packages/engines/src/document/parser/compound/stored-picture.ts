import { inflateSync } from "node:zlib";
import { damaged } from "../faults.ts";
import { bitmapFileOf } from "../metafile/bitmap.ts";
import { Chunk } from "./chunks.ts";
import { art } from "./old-shape.ts";
import { required } from "./streams.ts";

const entryBytes = 36;
const digestBytes = 16;
const [lastMetafile, bitmap] = [0xf01c, 0xf01f];
const maxMetafileBytes = 64 * 1024 * 1024;

/** Opens the picture that lies at a place in a stream of its own. */
export type PictureAt = (offset: number) => Chunk;

/** The file of the picture with this number. `drawings` holds what a document's drawings share. */
export function storedPicture(drawings: Chunk | undefined, name: string, elsewhere?: PictureAt): Buffer {
  return fileOf(required(drawings?.child(art.store)?.children[Number(name) - 1]), elsewhere);
}

export function fileOf(chunk: Chunk, elsewhere?: PictureAt): Buffer {
  const picture = chunk.type === art.storeEntry ? pictureOf(chunk.data, elsewhere) : chunk;
  const fields = fieldsOf(picture);
  const file = picture.data.subarray(fields.reduce((sum, bytes) => sum + bytes));
  if (picture.type > lastMetafile) return picture.type === bitmap ? bitmapFileOf(file) : file;
  const isPacked = picture.data[picture.data.length - file.length - 2] === 0;
  try {
    return isPacked ? inflateSync(file, { maxOutputLength: maxMetafileBytes }) : file;
  } catch {
    throw damaged();
  }
}

/** The lengths of what stands before a picture's own bytes. */
export function fieldsOf({ type, instance }: Chunk): number[] {
  return [digestBytes, ...(instance % 2 ? [digestBytes] : []), type > lastMetafile ? 1 : 34];
}

function pictureOf(entry: Buffer, elsewhere?: PictureAt): Chunk {
  const end = entryBytes + entry.readUInt8(33);
  return entry.length > end ? new Chunk(entry, end) : required(elsewhere)(entry.readUInt32LE(28));
}
