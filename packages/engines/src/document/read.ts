import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import { warningOf } from "@mediabus/core/loss";
import type { Page, Reading } from "@mediabus/core/reading";
import { cutText } from "@mediabus/core/text";
import { documentTypes } from "@mediabus/media/document/types";
import type { EngineContext } from "@mediabus/media/media-file";
import { cutLoss, gathered, unparsedLosses } from "./losses.ts";
import { documentOf, type ParsedDocument, picturesIn } from "./parsed-document.ts";
import { PictureReader } from "./picture-reader.ts";
import { reportsOn } from "./run-parser.ts";
import { wantedPages } from "./wanted-pages.ts";

/** How far a cut goes back for the end of a line or a word. */
const maxStepBack = 1000;

export async function readDocument(entry: EngineEntry, context: EngineContext): Promise<Reading> {
  return readParsed(documentOf(await reportsOn(entry, context)), entry, context);
}

/** Reads the pictures of a parsed document, and puts its text together. */
export async function readParsed(parsed: ParsedDocument, entry: EngineEntry, context: EngineContext): Promise<Reading> {
  const { failure, sections, pageCount, unit } = parsed;
  const hasOwnWords = sections.some(({ hasWords }) => hasWords);
  // One monstrous page does not spoil a PDF's others, but a zip that holds a bomb is no document.
  const isSurvivable = failure?.reason !== "tooLarge" || context.source.file.contentType === documentTypes.pdf;
  if (failure && !(hasOwnWords && isSurvivable)) throw failure;

  const { asked } = wantedPages(entry);
  if (pageCount && asked.first > pageCount)
    throw new Failure("badRequest", `The document ends with ${unit} ${pageCount}.`);
  const { maxChars = Infinity } = entry;
  await using pictures = new PictureReader(sections.flatMap(picturesIn), entry, context);
  const { whole, pages } = await joinSections(parsed, pictures, maxChars);
  const text = within(whole, maxChars);
  const isCut = parsed.isFull || text.length < whole.length;
  const keptPages = isCut ? pages.filter(({ offset }, index) => index === 0 || offset < text.length) : pages;
  const lastPage = keptPages.at(-1)?.page;
  const losses = [
    ...gathered([...parsed.losses, ...pictures.losses], unit),
    ...(isCut ? [cutLoss(parsed, text.length, lastPage)] : unparsedLosses(parsed, entry)),
  ];

  const hasFiles = entry.pages ? undefined : parsed.hasFiles;
  if (!hasOwnWords && !hasFiles && !pictures.hasText && !(isCut && text)) {
    if (!losses[0]) throw new Failure("empty", "The document holds no text.");
    throw new Failure(pictures.failure?.reason ?? "unreadable", warningOf(losses[0]));
  }
  const placed = keptPages.map((page) => ({ ...page, offset: Math.min(page.offset, text.length) }));
  const codes = pictures.codes.length > 0 ? pictures.codes : undefined;
  const whatWasRead = pageCount
    ? `Of its ${pageCount} ${unit}s, only those asked for were read.`
    : "It has no fixed pages, so all of it was read.";
  const notices = [...pictures.notices, ...(asked.last < Infinity ? [whatWasRead] : [])];
  return { text, hasFiles, pageCount, pages: pageCount ? placed : undefined, codes, losses, notices };
}

async function joinSections(
  { sections }: ParsedDocument,
  pictures: PictureReader,
  maxChars: number,
): Promise<{ whole: string; pages: Page[] }> {
  let whole = "";
  const pages: Page[] = [];
  // Two of the characters are the line ends after the last block.
  const isFull = (): boolean => whole.length > maxChars + 2;
  for (const { page, content } of sections) {
    if (isFull()) break;
    const placed: Page = { page: page ?? 1, offset: whole.length, source: "text" };
    if (page) pages.push(placed);
    for (const item of content) {
      const piece = typeof item === "string" ? item : isFull() ? "" : await pictures.textOf(item, page);
      if (piece && typeof item !== "string" && item.role !== "code") placed.source = "ocr";
      whole += piece;
    }
  }
  return { whole: whole.trimEnd(), pages };
}

/** Half a number is another number, so a cut falls at the end of a line, or else of a word, if one is near. */
function within(whole: string, maxChars: number): string {
  if (whole.length <= maxChars) return whole;
  const earliest = Math.max(maxChars / 2, maxChars - maxStepBack);
  const end = ["\n", " "].map((space) => whole.lastIndexOf(space, maxChars)).find((at) => at >= earliest);
  const indent = whole.length - whole.trimStart().length;
  return end
    ? whole.slice(0, end).trimEnd()
    : whole.slice(0, Math.min(indent, maxChars)) + cutText(whole, Math.max(maxChars - indent, 0));
}
