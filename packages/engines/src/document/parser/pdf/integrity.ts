import { constants, inflateSync } from "node:zlib";
import type { Input } from "../input.ts";

const maxInflatedBytes = 32 * 1024 * 1024;

/**
 * PDFium shows what it can of a damaged file, and says nothing of the rest. So this checks that the file has its end,
 * and that its packed text and drawings still unpack to their checksums.
 */
export function isIntact(input: Input, isEncrypted: boolean): boolean {
  let rest = "";
  for (const bytes of input.chunks()) {
    const chunk = bytes.toString("latin1");
    // Joining only where an object ends keeps a large picture from being copied for each of its chunks.
    const end = chunk.lastIndexOf("endobj");
    if (end < 0) rest += chunk;
    else {
      const objects = (rest + chunk.slice(0, end)).split("endobj");
      if (!objects.every((object) => isWhole(object, isEncrypted))) return false;
      rest = chunk.slice(end + "endobj".length);
    }
  }
  const lastEnd = rest.lastIndexOf("%%EOF");
  return lastEnd >= 0 && !/\d obj\b/.test(rest.slice(lastEnd));
}

function isWhole(object: string, isEncrypted: boolean): boolean {
  const start = /\bstream\r?\n?/.exec(object);
  const dictionary = start ? object.slice(0, start.index) : object;
  if (!/\d\s+obj/.test(dictionary)) return dictionary.trim() === "";
  const isPacked = /\/Filter\s*\[?\s*\/FlateDecode/.test(dictionary);
  if (!start || isEncrypted || !isPacked || /\/(Image|Length1|FontFile|Type1C|CIDFontType0C)/.test(dictionary))
    return true;
  // Some writers leave out the checksum. Then the line end after the data must not be taken for it.
  const packed = object.slice(start.index + start[0].length).replace(/\r?\n?endstream\s*$/, "");
  try {
    inflateSync(Buffer.from(packed, "latin1"), {
      finishFlush: constants.Z_SYNC_FLUSH,
      maxOutputLength: maxInflatedBytes,
    });
    return true;
  } catch (error) {
    return error instanceof RangeError;
  }
}
