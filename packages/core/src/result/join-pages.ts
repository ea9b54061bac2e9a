import { type Loss, pagesInWords } from "../loss.ts";
import type { Page, PageRange } from "../reading.ts";
import { attemptsOfParts, type Finding, isRead, remarksOf } from "./finding.ts";
import { passagesOf, textOf } from "./passages.ts";
import { unreadLoss } from "./why-unread.ts";

/** One document from its ranges of pages, in order. A range that could not be read is marked, and the rest is kept. */
export function joinPages(document: Finding, ranges: (Finding & PageRange)[]): Finding {
  const attempts = attemptsOfParts(document, ranges);
  const parts = upToCut(ranges);
  const read = parts.filter(isRead);
  const lost = parts.filter(({ verdict }) => verdict && verdict.reason !== "empty");
  if (!read[0]) return { ...document, verdict: (lost[0] ?? parts[0])?.verdict, attempts };

  let whole = "";
  const pages: Page[] = [];
  for (const part of parts) {
    const text = lost.includes(part) ? `[pages ${part.first}-${part.last} unread]` : textOf(part.passages);
    if (!text) continue;
    const start = whole ? whole.length + 2 : 0;
    pages.push(...(part.pages ?? []).map((page) => ({ ...page, offset: start + page.offset })));
    whole = whole ? `${whole}\n\n${text}` : text;
  }
  const losses = lost.flatMap(({ first, last, verdict }) => {
    const unread = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    return verdict ? { ...unreadLoss("unreadPages", `Its ${pagesInWords(unread)}`, verdict), pages: unread } : [];
  });
  return {
    passages: passagesOf("document", whole),
    model: read[0].model,
    cached: read.every(({ cached }) => cached) || undefined,
    pageCount: read[0].pageCount,
    pages,
    codes: read.flatMap(({ codes = [] }) => codes),
    ...remarksOf(document, ...parts, { losses }),
    attempts,
  };
}

/** Nothing may follow a range that its engine cut, and its count of characters is the document's only if it is the first. */
function upToCut<Range extends Finding>(ranges: Range[]): Range[] {
  const cutAt = ranges.findIndex(({ losses }) => losses?.some(({ code }) => code === "cut"));
  const cut = ranges[cutAt];
  if (!cut) return ranges;
  const uncounted = (loss: Loss): Loss =>
    loss.code === "cut" && cutAt > 0 ? { ...loss, message: "The text ends early." } : loss;
  return [...ranges.slice(0, cutAt), { ...cut, losses: cut.losses?.map(uncounted) }];
}
