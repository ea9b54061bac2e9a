import { bullet } from "../../../layout/lines.ts";
import { symbolOf } from "../symbols.ts";
import type { Font } from "./styles.ts";

/** Stands for characters that are shown and not named. */
export const unnamed = "\ufffd";

/** PDFium's codes for a hyphen that ends a line. A soft hyphen that is drawn is a hyphen too, or a minus. */
const hyphens = [2, 0xad, 0xfffe];

/** Word's, which keep their codes when its fonts lose their names. */
const wordsBullets = [0xf0b7, 0xf0a7];

/** What a glyph says. One that can only be guessed at, or not at all, is counted in `tally`. */
export function characterOf(code: number, font: Font, isUnmapped: boolean, tally: { unnamed: number }): string {
  const symbol = font.symbols && isFontsOwn(code, font.symbols, isUnmapped) && symbolOf(font.symbols, code);
  // The number of a glyph in an embedded font may be another than its code. One bullet is as good as another.
  if (symbol) return isUnmapped && font.isEmbedded && !bullet.test(symbol) ? lost(tally, symbol) : symbol;
  const known = isUnmapped || code >= 0xe000 ? font.known?.get(code) : undefined;
  if (known !== undefined) return known;
  if (!isUnmapped && code > 32 && code < 127) return String.fromCharCode(code);
  if (!isUnmapped && hyphens.includes(code)) return "-";
  if (!isUnmapped && code < 32) return "\t\n\r".includes(String.fromCharCode(code)) ? " " : lost(tally);
  // Such a code is a glyph's number. In a font of drawn glyphs, it is mostly ASCII all the same.
  if (isUnmapped) return lost(tally, font.name === "" && code > 32 && code < 127 ? String.fromCharCode(code) : unnamed);
  if (wordsBullets.includes(code)) return "•";
  const isPrivate = (code >= 0xe000 && code < 0xf900) || code >= 0xf0000;
  if (isPrivate || code === 0xfffd || (code >= 0x7f && code < 0xa0)) return lost(tally);
  return code >= 0x2000 && code <= 0x200a ? " " : String.fromCodePoint(code);
}

function lost(tally: { unnamed: number }, guess = unnamed): string {
  tally.unnamed++;
  return guess;
}

/** Whether a code is still the font's own, and not yet the character that it shows. Symbol has "×" and "µ" elsewhere. */
function isFontsOwn(code: number, symbols: string, isUnmapped: boolean): boolean {
  if (code >= 0xf020 && code <= 0xf0ff) return true;
  if (isUnmapped || code > 0xff) return code > 32 && code <= 0xff;
  return /^symbol/i.test(symbols) ? /[a-z]/i.test(String.fromCharCode(code)) : code > 32;
}
