import { Failure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Picture, PlacedPicture } from "../writer/model.ts";
import type { PageUnit, Report } from "./protocol.ts";

/** A page, slide or sheet, or the whole of a document that has none. */
export interface Section {
  page?: number;
  content: (string | PlacedPicture)[];
  /** Other than the heading that each slide and sheet is given. */
  hasWords: boolean;
}

/** A document as its parser left it: the text, with the places of the pictures that are still to be read. */
export interface ParsedDocument {
  sections: Section[];
  pageCount?: number;
  unit: PageUnit;
  losses: Loss[];
  hasFiles?: boolean;
  /** It stopped at `maxChars`. */
  isFull: boolean;
  /** Why it stopped before the end otherwise. */
  failure?: Failure;
}

/** A picture that stands on this many pages belongs to their template, and is given only with the first. */
const minTemplatePages = 3;
/** A small one that is used so often is a logo, wherever it stands. */
const minLogoUses = 10;

export function documentOf(reports: Report[]): ParsedDocument {
  const parsed: ParsedDocument = { sections: [], unit: "page", losses: [], isFull: false };
  const { sections } = parsed;
  const open = (): Section => (sections[Math.max(sections.length - 1, 0)] ??= { content: [], hasWords: false });
  for (const report of reports) {
    if (report.type === "text") {
      open().content.push(report.text);
      open().hasWords = true;
    } else if (report.type === "picture") open().content.push(report.picture);
    else if (report.type === "page") sections.push({ page: report.page, content: [], hasWords: false });
    else if (report.type === "titled") open().hasWords = false;
    else if (report.type === "pageCount") Object.assign(parsed, { pageCount: report.count, unit: report.unit });
    else if (report.type === "loss") parsed.losses.push(report.loss);
    else if (report.type === "failure") parsed.failure = new Failure(report.reason, report.message);
    else if (report.type === "hasFiles") parsed.hasFiles = true;
    else if (report.type === "full") parsed.isFull = true;
  }
  settleRoles(sections);
  return parsed;
}

export function picturesIn({ content }: Section): PlacedPicture[] {
  return content.filter((item) => typeof item !== "string");
}

/** The same for pictures that read the same. */
export function identityOf({ name, role, crop, covers }: Picture): string {
  return JSON.stringify([name, role === "code", crop, covers]);
}

/** What only the whole document tells of its pictures. One in a cell is a value, however often it comes. */
function settleRoles(sections: Section[]): void {
  const uses = sections.flatMap((section) => picturesIn(section).map((picture) => ({ picture, section })));
  // Where there is nothing else, as when a screenshot is pasted into an empty document, the pictures are the message.
  if (!sections.some(({ hasWords }) => hasWords)) {
    for (const { picture } of uses) if (picture.role !== "scan") picture.role = "figure";
  }
  const repeatable = uses.filter(({ picture }) => picture.name && !picture.isInCell && picture.role !== "ornament");
  for (const [first, ...later] of Map.groupBy(repeatable, ({ picture }) => identityOf(picture)).values()) {
    if (first?.picture.isSmall && later.length >= minLogoUses - 1) first.picture.role = "code";
    const pageCount = new Set([first, ...later].map((use) => use?.section)).size;
    if (first?.picture.role === "code" || pageCount >= minTemplatePages)
      for (const { picture } of later) picture.role = "ornament";
  }
}
