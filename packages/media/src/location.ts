import { fileSource } from "./file-source.ts";
import { Bytes } from "./pieces/bytes.ts";

/** In either case, and in UTF-16 as well, which ID3 tags may use. */
const word = (letters: string): string => [...letters].map((it) => `[${it}${it.toUpperCase()}]`).join("\\0?");

/** MP4's boxes for a place, a block of EXIF or XMP, and the names that other formats give such tags. */
const marks = new RegExp(
  ["\xa9xyz|loci|gps |GPS[ A-Z_]|Exif\0\0|xmpmeta", ...["location", "latitude", "coordinates"].map(word)].join("|"),
);

/** Whether a file's tags may say where it was recorded. It errs towards yes, which costs only a repackaging. */
export async function mayHoldLocation(path: string): Promise<boolean> {
  const bytes = new Bytes(await fileSource(path));
  return (await bytes.search(marks, 0)) < bytes.size;
}
