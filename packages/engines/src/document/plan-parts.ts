import type { EngineEntry } from "@mediabus/core/chain/entry";
import { orFailure } from "@mediabus/core/failure";
import type { PageRange } from "@mediabus/core/reading";
import type { ReadContext } from "@mediabus/media/media-file";
import { draftFor, picturesIn } from "./draft.ts";
import { withOcr } from "./scan-reader.ts";

/** For a page of small print, on one slow core. */
const secondsPerScan = 15;

/** Even ranges of pages, each with no more scans than fit the entry's time. Text alone is quick, and is never split. */
export async function planParts(entry: EngineEntry, context: ReadContext): Promise<PageRange[]> {
  const { sections, pageCount } = await draftFor(entry, context);
  const scans = sections.flatMap((section) => picturesIn(section).flatMap(({ isScan }) => (isScan ? section : [])));
  if (scans.length === 0) return [];
  // A first download of OCR's models is not to count against the time for reading, which reports it if it fails.
  await orFailure(withOcr(context.workspace));
  if (!pageCount) return [];

  const partCount = Math.ceil(scans.length / Math.max(1, Math.floor(entry.timeoutSeconds / secondsPerScan)));
  const startOf = (part: number): number => (part && scans[Math.floor((part * scans.length) / partCount)]?.page) || 1;
  const starts = [...new Set(Array.from({ length: partCount }, (_, part) => startOf(part)))];
  const end = Math.min(pageCount, Number(entry.settings.maxPages));
  return starts.map((first, index) => ({ first, last: (starts[index + 1] ?? end + 1) - 1 }));
}
