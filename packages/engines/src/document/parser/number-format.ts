import { format, isValidFormat } from "numfmt";
import { isoPatternOf, sectionsOf } from "./date-pattern.ts";

const each = (ids: number[], pattern: string): Record<number, string> =>
  Object.fromEntries(ids.map((id) => [id, pattern]));

/**
 * The formats that Excel does not store in a file. Those for dates and money vary with the reader's country, so they
 * only say "date", and have no currency.
 */
const builtIn: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  22: "yyyy-mm-dd hh:mm",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
  ...each([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
  ...each([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
  ...each([14, 15, 16, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"),
  ...each([20, 32], "h:mm"),
  ...each([21, 33], "h:mm:ss"),
};

/** Days from Excel's usual first day to that of old Macs. */
const daysTo1904 = 1462;

/** Gives nothing for a value that the format hides. */
export type NumberFormat = (value: number) => string;

export const plainNumber: NumberFormat = (value) =>
  String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));

/** How a format shows a number: as the sheet does, except that dates are in ISO 8601, which nobody can misread. */
export function numberFormat(code: string | undefined, startsIn1904: boolean, id = 0): NumberFormat {
  const pattern = (code ?? builtIn[id])?.replaceAll("上午/下午", "AM/PM");
  if (!pattern || /^(general|@)$/i.test(pattern) || !isValidFormat(pattern)) return plainNumber;
  const asNumber: NumberFormat = (value) => {
    const shown = show(value, pattern);
    return value < 0 && shown === show(-value, pattern) ? withMinus(shown) : shown;
  };
  const sections = sectionsOf(pattern);
  const formats = sections.map((section): NumberFormat => {
    const has = (wanted: string): boolean => section.some(({ type }) => type === wanted);
    if (!has("DATETIME") && !has("DURATION")) return asNumber;
    const offset = startsIn1904 && !has("DURATION") ? daysTo1904 : 0;
    const iso = isoPatternOf(section);
    if (iso) return (value) => show(value + offset, iso(!Number.isInteger(value)));
    const own = section.map(({ type, raw }) => (type === "CONDITION" ? "" : raw)).join("");
    // A negative time would wrap round to the day before.
    return (value) => (value < 0 ? withMinus(show(offset - value, own)) : show(value + offset, own));
  });
  if (formats.length === 1 || formats.every((one) => one === asNumber)) return formats[0] ?? asNumber;
  // This format shows the number of the section that a value falls in.
  const choice = sections
    .map((section, at) => {
      const rawOf = (wanted: string): string | undefined => section.find(({ type }) => type === wanted)?.raw;
      return rawOf("TEXT") ?? `${rawOf("CONDITION") ?? ""}"${at}"`;
    })
    .join(";");
  return (value) => (formats[Math.abs(Number(format(choice, value, { throws: false })))] ?? asNumber)(value);
}

function show(value: number, pattern: string): string {
  const shown = format(pattern, value, { throws: false, nbsp: false }).trim();
  // That is a value that the format cannot show.
  return /^#+$/.test(shown) ? plainNumber(value) : shown;
}

/** A format may put words around a text, as `"INV-"@` does. An error is no text. */
export function textFormat(code = ""): (text: string) => string {
  const around =
    code.includes("@") && isValidFormat(code) ? format(code, "\0", { nbsp: false }).trim().split("\0") : [];
  return (text) => (around.length < 2 || /^#(?:N\/A|[A-Z/0]+[!?])$/.test(text) ? text : around.join(text));
}

/** What a sheet shows for a negative number, with a minus where its only sign was its colour. */
export function withMinus(shown: string): string {
  return /[1-9]/.test(shown) && !/[-−–(▲△▼]|\b[CD]R\b/i.test(shown) ? `-${shown.trimStart()}` : shown;
}
