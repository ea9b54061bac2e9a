import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Page } from "@mediabus/core/reading";

export type Sheet = Partial<Page> & { text: string };

/** A document's text, cut where its pages start. What lies before the first, as all does with no pages, has no number. */
export function sheetsOf({ text = "", pages = [] }: Pick<AttachmentResult, "text" | "pages">): Sheet[] {
  const before = text.slice(0, pages[0]?.offset);
  const sheets = pages.map((page, index) => ({ ...page, text: text.slice(page.offset, pages[index + 1]?.offset) }));
  return before.trim() ? [{ text: before }, ...sheets] : sheets;
}
