import type { EngineEntry } from "@mediabus/core/chain/entry";
import type { Page, Reading } from "@mediabus/core/reading";
import { documentTypes } from "@mediabus/media/document/types";
import type { ReadContext } from "@mediabus/media/media-file";
import { type Draft, draftFor, hasWords, type Picture } from "./draft.ts";
import { Remarks } from "./remarks.ts";
import { scanReader } from "./scan-reader.ts";

/** OCR stops at this share of the entry's time, so that the pages that were read are not lost with the rest. */
const ocrTimeShare = 0.9;

export async function readDocument(entry: EngineEntry, context: ReadContext): Promise<Reading> {
  const stopAt = performance.now() / 1000 + entry.timeoutSeconds * ocrTimeShare;
  const draft = await draftFor(entry, context);
  const { failure, sections, pageCount } = draft;
  const hasOwnWords = sections.some(hasWords);
  // One monstrous page does not spoil a PDF's others, but a zip that holds a bomb is no document.
  const isSurvivable = failure?.reason !== "tooLarge" || context.source.file.contentType === documentTypes.pdf;
  if (failure && !(hasOwnWords && isSurvivable)) throw failure;

  const maxChars = entry.maxChars ?? Number.POSITIVE_INFINITY;
  const remarks = new Remarks(draft);
  const readScan = scanReader(entry, context, stopAt - performance.now() / 1000);
  const seen = new Set<string>();
  const textOf = async ({ name, isScan }: Picture, page?: number): Promise<string> => {
    // A template's background is on every slide.
    if (seen.has(name)) return "";
    if (!isScan) return remarks.passOver(page);
    seen.add(name);
    const text = remarks.take(await readScan(name), page);
    return text && `${text}\n\n`;
  };

  let whole = "";
  const pages: Page[] = [];
  // Two of the characters are the line ends after the last block.
  const isFull = (): boolean => whole.length > maxChars + 2;
  for (const { page, content } of sections) {
    if (isFull()) break;
    const placed: Page = { page: page ?? 1, offset: whole.length, source: "text" };
    if (page) pages.push(placed);
    for (const item of content) {
      const piece = typeof item === "string" ? item : isFull() ? "" : await textOf(item, page);
      if (piece && typeof item !== "string") placed.source = "ocr";
      whole += piece;
    }
  }
  const text = whole.trimEnd();

  if (!hasOwnWords && !remarks.hasScannedText) throw remarks.whyEmpty();
  return {
    text,
    pageCount,
    pages: pageCount ? pages.map((page) => ({ ...page, offset: Math.min(page.offset, text.length) })) : undefined,
    warnings: [...remarks.warnings(), ...limitWarnings(draft, entry, text)],
    notices: remarks.notices(),
  };
}

function limitWarnings(
  { pageCount = 0, isFull }: Draft,
  { settings, maxChars = 0 }: EngineEntry,
  text: string,
): string[] {
  const warnings: string[] = [];
  if (pageCount > Number(settings.maxPages)) {
    warnings.push(`Only the first ${settings.maxPages} of ${pageCount} pages were read. Raise maxPages for more.`);
  }
  // Core warns of a text that it has to cut.
  if (isFull && text.length <= maxChars) warnings.push(`The text ends early, near maxChars (${maxChars}).`);
  return warnings;
}
