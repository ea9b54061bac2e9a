import { format, getFormatDateInfo, isDateFormat } from "numfmt";

/** The formats that Excel does not store in a file. Those for dates vary with the language, so they only say "date". */
const builtIn: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  ...Object.fromEntries(
    [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, "yyyy-mm-dd"]),
  ),
  ...Object.fromEntries([18, 19, 20, 21, 32, 33, 45, 47].map((id) => [id, "hh:mm:ss"])),
  46: "[h]:mm:ss",
};

/** Days from Excel's usual first day to that of old Macs. */
const daysTo1904 = 1462;

/** How a format shows a number: as the sheet does, except that dates are in ISO 8601, which nobody can misread. */
export function numberStyle(id: number, code: string | undefined, startsIn1904: boolean): (value: number) => string {
  const pattern = code ?? builtIn[id];
  const plain = (value: number): string => String(Number(value.toPrecision(15)));
  if (!pattern || /^(general|@)$/i.test(pattern)) return plain;
  const show = (value: number, as: string): string => {
    const shown = format(as, value, { throws: false, nbsp: false }).trim();
    // A format may hide a value, or be one that cannot be read.
    return /^#*$/.test(shown) ? plain(value) : shown;
  };
  if (!isDateFormat(pattern) || /\[[hms]+\]/i.test(pattern)) return (value) => show(value, pattern);

  const { year, month, day } = getFormatDateInfo(pattern);
  if (!year && !month && !day) return (value) => show(value, "hh:mm:ss");
  const offset = startsIn1904 ? daysTo1904 : 0;
  return (value) => show(value + offset, Number.isInteger(value) ? "yyyy-mm-dd" : "yyyy-mm-dd hh:mm:ss");
}
