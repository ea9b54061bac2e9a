import { isDeepStrictEqual } from "node:util";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { MediaFile, ReadContext } from "@mediabus/media/media-file";
import type { Report } from "./protocol.ts";
import { parse } from "./run-parser.ts";

export interface Picture {
  name: string;
  /** Whether it is worth the time, and the models, that OCR takes. */
  isScan: boolean;
}

/** A page, slide or sheet, or the whole of a document that has none. */
interface Section {
  page?: number;
  isTitled?: boolean;
  content: (string | Picture)[];
}

/** A document as its parser left it: the text, with the places of the pictures that are still to be read. */
export interface Draft {
  sections: Section[];
  pageCount?: number;
  lostPages: number[];
  warnings: string[];
  notices: string[];
  /** It stopped at `maxChars`. */
  isFull: boolean;
  /** Why it stopped before the end otherwise. */
  failure?: Failure;
}

/** Planning a document's parts takes a draft, and reading it whole then needs no second one. */
const lastDrafts = new WeakMap<MediaFile, { entry: EngineEntry; draft: Draft }>();

export async function draftFor(entry: EngineEntry, context: ReadContext): Promise<Draft> {
  const last = lastDrafts.get(context.source);
  // A parser that was killed from outside gets a second chance.
  if (last && isDeepStrictEqual(last.entry, entry) && last.draft.failure?.reason !== "crashed") return last.draft;
  const draft = draftOf(await parse(entry, context));
  lastDrafts.set(context.source, { entry, draft });
  return draft;
}

function draftOf(reports: Report[]): Draft {
  const draft: Draft = { sections: [], lostPages: [], warnings: [], notices: [], isFull: false };
  const add = (content: string | Picture): void => {
    if (draft.sections.length === 0) draft.sections.push({ content: [] });
    draft.sections.at(-1)?.content.push(content);
  };
  for (const report of reports) {
    if (report.type === "text") add(report.text);
    else if (report.type === "picture") add({ name: report.name, isScan: report.isScan });
    else if (report.type === "page") draft.sections.push({ ...report, content: [] });
    else if (report.type === "lostPage") draft.lostPages.push(report.page);
    else if (report.type === "pageCount") draft.pageCount = report.count;
    else if (report.type === "warning") draft.warnings.push(report.text);
    else if (report.type === "notice") draft.notices.push(report.text);
    else if (report.type === "failure") draft.failure = new Failure(report.reason, report.message);
    else draft.isFull = true;
  }
  // Where there is nothing else, as when a screenshot is pasted into an empty document, the pictures are the message.
  if (!draft.sections.some(hasWords)) for (const picture of draft.sections.flatMap(picturesIn)) picture.isScan = true;
  return draft;
}

export function picturesIn({ content }: Section): Picture[] {
  return content.filter((item) => typeof item !== "string");
}

/** Other than the heading that each slide and sheet is given. */
export function hasWords({ content, isTitled }: Section): boolean {
  return content.slice(isTitled ? 1 : 0).some((item) => typeof item === "string");
}
