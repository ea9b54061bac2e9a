import type { EngineEntry } from "@mediabus/core/chain/entry";
import { type Loss, pagesInWords } from "@mediabus/core/loss";
import type { ParsedDocument } from "./parsed-document.ts";
import type { PageUnit } from "./protocol.ts";
import { wantedPages } from "./wanted-pages.ts";

/** Each loss once, after the pages that it is true of: "Slides 1 to 3, 7: A picture was not read." */
export function gathered(losses: Loss[], unit: PageUnit): Loss[] {
  return [...Map.groupBy(losses, ({ message }) => message).values()].flatMap((alike) => {
    const pages = [...new Set(alike.flatMap((loss) => loss.pages ?? []))].sort((a, b) => a - b);
    const where = pagesInWords(pages).replace("page", unit.charAt(0).toUpperCase() + unit.slice(1));
    return alike
      .slice(0, 1)
      .map((loss) => (pages.length > 0 ? { ...loss, pages, message: `${where}: ${loss.message}` } : loss));
  });
}

/** The parser stops where the text does, so the length of the rest is not known. */
export function cutLoss(parsed: ParsedDocument, keptChars: number, page: number | undefined): Loss {
  return {
    code: "cut",
    message: `The text is cut after ${keptChars} characters${placeIn(parsed, page, ", in")}. The rest is missing.`,
    advice: "Raise maxChars to get more.",
    pages: pagesFrom(page, parsed.pageCount),
  };
}

/** What lies past the place where the parser stopped. */
export function unparsedLosses(parsed: ParsedDocument, entry: EngineEntry): Loss[] {
  const { asked, allowed } = wantedPages(entry);
  const { failure, sections, pageCount = 0, unit } = parsed;
  const page = sections.at(-1)?.page;
  const losses: Loss[] = [];
  if (failure) {
    losses.push({
      code: failure.reason === "unreadable" ? "damaged" : page ? "unreadPages" : "unreadContent",
      message: `Reading stopped${placeIn(parsed, page, " at") || " early"}, so some of the text may be missing or wrong.`,
      advice: failure.message,
      pages: pagesFrom(page, Math.min((entry.pages ?? allowed).last, pageCount)),
    });
  }
  const end = Math.min(pageCount, asked.last);
  if (end > allowed.last) {
    const read =
      allowed.first > 1
        ? `${unit}s ${allowed.first} to ${allowed.last} of ${pageCount}`
        : `the first ${allowed.last} of ${pageCount} ${unit}s`;
    losses.push({
      code: "unreadPages",
      message: `Only ${read} were read.`,
      advice: "Raise maxPages for more.",
      pages: pagesFrom(allowed.last + 1, end),
    });
  }
  return losses;
}

function placeIn({ pageCount, unit }: ParsedDocument, page: number | undefined, preposition: string): string {
  return page ? `${preposition} ${unit} ${page}${pageCount ? ` of ${pageCount}` : ""}` : "";
}

/** A list of more would weigh on the event, and the message names the range. */
const maxListedPages = 1000;

function pagesFrom(first: number | undefined, last = 0): number[] | undefined {
  if (!first || last - first >= maxListedPages) return undefined;
  return Array.from({ length: Math.max(last - first + 1, 1) }, (_, index) => first + index);
}
