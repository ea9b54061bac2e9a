import type { Page, PageRange } from "../reading.ts";
import { attemptsOfParts, type Finding, remarksOf, unreadWarning, withinMaxChars } from "./finding.ts";

/** One document from its ranges of pages, in order. A range that could not be read is marked, and the rest is kept. */
export function joinPages(document: Finding, parts: (Finding & PageRange)[], maxChars: number | undefined): Finding {
  const attempts = attemptsOfParts(document, parts);
  const read = parts.filter(({ text }) => text);
  const lost = parts.filter(({ verdict }) => verdict && verdict.reason !== "empty");
  if (!read[0]) return { verdict: (lost[0] ?? parts[0])?.verdict, ...document, attempts };

  let whole = "";
  const pages: Page[] = [];
  for (const part of parts) {
    const text = lost.includes(part) ? `[pages ${part.first}-${part.last} unread]` : part.text;
    if (!text) continue;
    const start = whole ? whole.length + 2 : 0;
    pages.push(...(part.pages ?? []).map((page) => ({ ...page, offset: start + page.offset })));
    whole = whole ? `${whole}\n\n${text}` : text;
  }
  const cut = withinMaxChars(whole, maxChars, false);
  const warnings = lost.flatMap(({ first, last, verdict }) =>
    verdict ? unreadWarning(`Pages ${first} to ${last}`, verdict) : [],
  );
  return {
    text: cut.text,
    model: read[0].model,
    cached: read.every(({ cached }) => cached) || undefined,
    pageCount: read[0].pageCount,
    pages: pages.filter(({ offset }) => offset <= cut.text.length),
    ...remarksOf(document, ...parts, { warnings }, cut),
    attempts,
  };
}
