import type { EngineEntry } from "@mediabus/core/chain/entry";
import { orFailure } from "@mediabus/core/failure";
import type { PageRange } from "@mediabus/core/reading";
import type { EngineContext } from "@mediabus/media/media-file";
import type { PartsPlan } from "../engine.ts";
import { documentOf, type ParsedDocument, picturesIn } from "./parsed-document.ts";
import { readParsed } from "./read.ts";
import { reportsOn } from "./run-parser.ts";
import { wantedPages } from "./wanted-pages.ts";

/** For a page of small print, on one slow core. */
const secondsPerScan = 15;
const figuresPerScan = 4;

export async function planParts(entry: EngineEntry, context: EngineContext): Promise<PartsPlan> {
  const parsed = documentOf(await reportsOn(entry, context));
  const ranges = rangesOf(parsed, entry);
  // Parts would each wait for OCR's first download. If it fails, reading says so.
  if (ranges.length > 1) await orFailure((await import("./scanner.ts")).withOcr(context));
  // A parser that was killed from outside gets a second chance.
  if (parsed.failure?.reason === "crashed") return { ranges };
  return { ranges, readWhole: (later) => readParsed(parsed, entry, later) };
}

/** Even ranges of pages, each with no more scans than fit the entry's time. Text alone is quick, and is never split. */
function rangesOf({ sections, pageCount }: ParsedDocument, entry: EngineEntry): PageRange[] {
  let figures = 0;
  const scans = sections.flatMap((section) =>
    picturesIn(section).flatMap(({ role }) =>
      role === "scan" || (role === "figure" && ++figures % figuresPerScan === 0) ? section : [],
    ),
  );
  if (scans.length === 0 || !pageCount) return [];
  const { allowed } = wantedPages(entry);
  const partCount = Math.ceil(scans.length / Math.max(1, Math.floor(entry.timeoutSeconds / secondsPerScan)));
  const startOf = (part: number): number =>
    (part && scans[Math.floor((part * scans.length) / partCount)]?.page) || allowed.first;
  const starts = [...new Set(Array.from({ length: partCount }, (_, part) => startOf(part)))];
  const end = Math.min(pageCount, allowed.last);
  return starts.map((first, index) => ({ first, last: (starts[index + 1] ?? end + 1) - 1 }));
}
