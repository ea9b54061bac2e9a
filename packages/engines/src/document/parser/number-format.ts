import { format, getFormatDateInfo, isDateFormat } from "numfmt";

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
  46: "[h]:mm:ss",
  48: "##0.0E+0",
  ...each([5, 6, 37, 38, 41, 42], "#,##0;(#,##0)"),
  ...each([7, 8, 39, 40, 43, 44], "#,##0.00;(#,##0.00)"),
  ...each([14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], "yyyy-mm-dd"),
  ...each([18, 19, 20, 21, 32, 33, 45, 47], "hh:mm:ss"),
};

/** Days from Excel's usual first day to that of old Macs. */
const daysTo1904 = 1462;

/** Gives nothing for a value that the format hides. */
export type NumberFormat = (value: number) => string;

export const plainNumber: NumberFormat = (value) =>
  String(Number.isSafeInteger(value) ? value : Number(value.toPrecision(15)));

/** How a format shows a number: as the sheet does, except that dates are in ISO 8601, which nobody can misread. */
export function numberFormat(code: string | undefined, startsIn1904: boolean, id = 0): NumberFormat {
  const pattern = code ?? builtIn[id];
  if (!pattern || /^(general|@)$/i.test(pattern)) return plainNumber;
  const show = (value: number, as: string): string => {
    const shown = format(as, value, { throws: false, nbsp: false }).trim();
    // That is a format that cannot be read.
    return /^#+$/.test(shown) ? plainNumber(value) : shown;
  };
  if (!isDateFormat(pattern) || /\[[hms]+\]/i.test(pattern)) {
    return (value) => {
      const shown = show(value, pattern);
      return value < 0 && shown === show(-value, pattern) ? withMinus(shown) : shown;
    };
  }

  const { year, month, day } = getFormatDateInfo(pattern);
  if (!year && !month && !day) return (value) => show(value, "hh:mm:ss");
  const offset = startsIn1904 ? daysTo1904 : 0;
  return (value) => show(value + offset, Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss");
}

/** What a sheet shows for a negative number, with a minus where its only sign was its colour. */
export function withMinus(shown: string): string {
  return /[1-9]/.test(shown) && !/[-−–(▲△▼]|\b[CD]R\b/i.test(shown) ? `-${shown.trimStart()}` : shown;
}
