import { codePoint } from "dingbat-to-unicode";

/** With the endings of a PDF's names, such as `SymbolMT` and `Wingdings-Regular`. "Segoe UI Symbol" is Unicode. */
const symbolFont =
  /^(?:[A-Z]{6}\+)?(?:(symbol)|(w(?:ing|eb)dings)[ -]?([23])?)(?:[ ,-]?(?:mt|ps|regular|bold|italic))*$/i;

/** Windows keeps a symbol font's characters in the private range, at this distance from their codes. */
const privateStart = 0xf000;

/** The font's name as `symbolOf` takes it, if it draws symbols in the place of letters. */
export function symbolFontOf(name = ""): string | undefined {
  const [, symbol, dingbats, number] = symbolFont.exec(name.trim()) ?? [];
  return symbol ?? (number ? `${dingbats} ${number}` : dingbats);
}

/** What a symbol font shows for a code: "μ" for Symbol's "m". */
export function symbolOf(font: string, code: number): string | undefined {
  const shown = codePoint(font, code >= privateStart ? code - privateStart : code)?.string;
  return shown && (commonForms[shown] ?? shown);
}

/** Wingdings' boxes and ticks have characters of their own, which few fonts and models know. */
const commonForms: Record<string, string> = {
  "🞏": "☐",
  "□": "☐",
  "🞎": "☐",
  "🗹": "☑",
  "🗷": "☒",
  "⌧": "☒",
  "🗶": "✗",
  "🗴": "✗",
  "🗸": "✓",
  "🗵": "☒",
};
