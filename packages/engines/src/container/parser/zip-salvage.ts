import { Entry } from "yauzl";
import type { Input } from "../../document/parser/input.ts";
import { maxUnpackedBytes } from "../../document/protocol.ts";

const header = { signature: 0x04034b50, bytes: 30 };
/** A zip that was written as a stream gives each file's checksum and sizes after it. */
const trailer = { signature: "PK\x07\x08", bytes: 16, flag: 8 };

/** The entries of a zip that has lost its directory, as when a download broke off, from the header before each file. */
export function salvagedEntries(input: Input): Entry[] {
  const zip = input.read(0, maxUnpackedBytes / 2);
  const entries: Entry[] = [];
  for (let at = 0; at + header.bytes <= zip.length && zip.readUInt32LE(at) === header.signature; ) {
    const nameEnd = at + header.bytes + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const flags = zip.readUInt16LE(at + 6);
    const isStreamed = (flags & trailer.flag) !== 0;
    const sizes = isStreamed ? trailerOf(zip, start) : zip.subarray(at + 14);
    // With no sizes, it is the file that breaks off. It claims a byte that it lacks, and so is found damaged.
    const [crc32, compressedSize = 0, uncompressedSize = 1] = sizes
      ? [0, 4, 8].map((place) => sizes.readUInt32LE(place))
      : [];
    entries.push(
      Object.assign(new Entry(), {
        fileNameRaw: zip.subarray(at + header.bytes, nameEnd),
        extraFields: [],
        generalPurposeBitFlag: flags,
        compressionMethod: zip.readUInt16LE(at + 8),
        relativeOffsetOfLocalHeader: at,
        ...{ crc32, compressedSize, uncompressedSize },
      }),
    );
    at = sizes ? start + compressedSize + (isStreamed ? trailer.bytes : 0) : zip.length;
  }
  return entries;
}

/** A file may hold the signature too, but hardly with its own length after it. */
function trailerOf(zip: Buffer, start: number): Buffer | undefined {
  let at = zip.indexOf(trailer.signature, start);
  for (; at >= 0 && at + trailer.bytes <= zip.length; at = zip.indexOf(trailer.signature, at + 1)) {
    if (zip.readUInt32LE(at + 8) === at - start) return zip.subarray(at + 4);
  }
  return undefined;
}
