// A sheet's headers and footers, in Excel's codes: "&L&BDraft&RPage &P of &N".
import { shown } from "./look.ts";
import type { Output } from "./output.ts";

/** Those that some page shows. */
export type Margins = Record<"headers" | "footers", string[]>;

/** A font, a colour, a size, a page's number with its offset, or one letter. */
const code = /&(?:"[^"]{0,100}"|K[\da-f]{2}[\da-f+-]{4}|\d{1,3}|P[+-]\d+|.)/gis;
// What stands for a code until the text is split.
const [pageMark, strikeMark, partMark] = ["\ufdd0", "\ufdd1", "\ufdd2"];
const meanings = new Map(
  Object.entries({ "&": "&", P: pageMark, N: pageMark, S: strikeMark, L: partMark, C: partMark, R: partMark }),
);
/** With the words that would say nothing without it. */
const pageNumber =
  /[-–,|(]? ?(?:(?<!\p{L})(?:pages?|seite|p[aá]gina|sida|side|strona|страница|стр|pg?)[.:]? ?|[第共] ?)?\ufdd0(?: ?(?:\p{L}{1,3}|\/) ?\ufdd0)?(?: ?(?:[页頁]|ページ|\)|[-–|](?= |$)))?/giu;

export function writeMargins(margins: readonly string[], output: Output): void {
  const texts = margins.map((margin) => margin.replace(code, (all) => meanings.get(all.charAt(1).toUpperCase()) ?? ""));
  for (const part of new Set(texts.flatMap((text) => text.split(partMark)))) {
    const words = part.replace(pageNumber, "");
    if (!/[\p{L}\p{N}]/u.test(words)) continue;
    output.paragraph(words.split(strikeMark).map((text, at) => shown(text, { isStruck: at % 2 === 1 })));
  }
}
