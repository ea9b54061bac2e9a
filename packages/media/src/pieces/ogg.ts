import type { Bytes, Extent } from "./bytes.ts";
import { findNextFile } from "./signatures.ts";

const headerBytes = 27;
const [firstPageFlag, lastPageFlag] = [2, 4];

/** Follows one link of a chain, page by page. Each stream numbers its pages, so a lost one shows. */
export async function oggExtent(bytes: Bytes, start: number): Promise<Extent> {
  const pageNumbers = new Map<number, number>();
  const begun = new Set<number>();
  let [at, previous] = [start, start];
  let isPastFirstPages = false;
  let hasEnded = false;
  let isDamaged = false;
  let skipsStart = false;

  while (at !== bytes.size) {
    const page = await bytes.read(at, headerBytes + 255);
    if (page.toString("latin1", 0, 4) !== "OggS" || page.length < headerBytes) {
      // The last page may have been cut off, and so have claimed the start of the next file.
      const resumed = await bytes.search(/OggS\0/, at + 1);
      const end = Math.min(resumed + 1, bytes.size);
      const next = await findNextFile(bytes, previous + 4, { end, flac: isPastFirstPages });
      if (next <= resumed)
        return {
          end: next,
          next,
          isDamaged,
          skipsStart,
          isCutShort: next < at || !(hasEnded || (await bytes.text(at, 3)) === "TAG"),
        };
      [at, isDamaged] = [resumed, true];
      continue;
    }

    const isFirstPage = (page.readUInt8(5) & firstPageFlag) !== 0;
    if (isFirstPage && isPastFirstPages) break;
    isPastFirstPages = !isFirstPage;
    hasEnded = (page.readUInt8(5) & lastPageFlag) !== 0;

    const [stream, number] = [page.readUInt32LE(14), page.readUInt32LE(18)];
    if (number > (pageNumbers.get(stream) ?? number) + 1) {
      if (begun.has(stream)) isDamaged = true;
      else skipsStart = true;
    }
    pageNumbers.set(stream, number);
    // The header's pages have no position.
    if (page.readBigInt64LE(6) > 0n) begun.add(stream);

    const tableEnd = headerBytes + page.readUInt8(26);
    previous = at;
    at += page.subarray(headerBytes, tableEnd).reduce((total, segment) => total + segment, tableEnd);
  }
  return { end: at, next: at, isDamaged, skipsStart, isCutShort: false };
}
