import { expect, test } from "vitest";
import { openDocumentOf, xlsxParts, zipOf } from "../support/documents/office.ts";
import { parseHere } from "../support/documents/parse.ts";

const second = 1 / 86_400;

/** `format` is a pattern, or the number of a built-in one. */
async function shownInXlsx(format, value, properties = "") {
  const id = typeof format === "number" ? format : 164;
  const code = `${format}`.replaceAll('"', "&quot;").replaceAll("<", "&lt;");
  const styles = `<numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts><cellXfs><xf numFmtId="${id}"/></cellXfs>`;
  const row = `<row><c t="${typeof value === "number" ? "n" : "str"}"><v>${value}</v></c></row>`;
  const { text } = await parseHere(zipOf(xlsxParts({ 'name="A"': row }, { styles, properties })), "xlsx");
  return text.replace("# A\n\n", "");
}

test.for([
  ["mm:ss.00", 9.58 * second, "00:09.58"],
  ["m:ss", 270 * second, "4:30"],
  [45, 270 * second, "04:30"],
  [47, 9.58 * second, "00:09.6"],
  [18, 0.75, "6:00 PM"],
  ["h:mm:ss.000", 9.58 * second, "0:00:09.580"],
  ['hh:mm" UTC"', 0.5, "12:00 UTC"],
  ["上午/下午h:mm", 0.75, "PM6:00"],
  ["h:mm", -0.25, "-6:00"],
  ["[h]:mm;-[h]:mm", -2, "-48:00"],
  ["dddd", 3, "Tuesday"],
  ["mmmm", 45_000, "March"],
  ["yyyy", 45_000, "2023"],
  ['d" days "h" hours"', 3.17, "3 days 4 hours"],
  ['m" months "d" days"', 34, "2 months 3 days"],
  ['"INV-"@', "abc", "INV-abc"],
  ['"INV-"@', "#N/A", "#N/A"],
  ["0.00_);(0.00);0;_(@_)", "abc", "abc"],
])("%s on %s is no date, and is given as it is shown", async ([format, value, text]) => {
  expect(await shownInXlsx(format, value)).toBe(text);
});

test.for([
  ["d/m/yy h:mm:ss.000", 45_000.5 + 0.25 * second, "2023-03-15 12:00:00.250"],
  ["m/d/yy h:mm AM/PM;@", 45_000.75, "2023-03-15 18:00:00"],
  [22, 45_000, "2023-03-15 00:00:00"],
  [14, 45_000.5, "2023-03-15 12:00:00"],
  ["mmm-yy", 44_986, "2023-03"],
  ['"Due by "d mmm', 45_000, "Due by 2023-03-15"],
  ['dd.mm.yyyy" at "hh:mm" UTC"', 45_000.5, "2023-03-15 at 12:00:00 UTC"],
  ["yyyy-mm-dd\\Thh:mm:ss\\Z", 45_000.5, "2023-03-15T12:00:00Z"],
  ["[$-F800]dddd, mmmm dd, yyyy", 45_000, "Wednesday, 2023-03-15"],
  ["[$-407]dddd, d. mmmm yyyy", 45_000, "Mittwoch, 2023-03-15"],
  ['d" de "mmmm" de "yyyy', 45_000, "2023-03-15"],
  ['[$-411]ggge"年"m"月"d"日"h"時"mm"分"', 45_000.5, "2023-03-15 12:00:00"],
  ["ddd mmm d hh:mm:ss yyyy", 45_000.5, "Wed 2023-03-15 12:00:00"],
  ['d/m/yy;;"none"', 0, "none"],
  ["[<1]h:mm;d/m/yy", 0.5, "12:00"],
  ["[<1]h:mm;d/m/yy", 45_000, "2023-03-15"],
])("%s on %s has its date in ISO 8601, and its words", async ([format, value, text]) => {
  expect(await shownInXlsx(format, value)).toBe(text);
});

test.for([
  ["dddd", 43_538, "Wednesday"],
  ['d/m/yy;;"none"', 0, "none"],
  ["[h]:mm", 1.5, "36:00"],
])("%s on %s counts from 1904 only for a day", async ([format, value, text]) => {
  expect(await shownInXlsx(format, value, 'date1904="1"')).toBe(text);
});

test.for([
  ["day-of-week", "1900-01-02", "Tuesday", "Tuesday"],
  ["minutes|:|seconds", "2023-03-15T00:04:30", "04:30", "04:30"],
  ["quarter|/|year", "2023-03-15", "Q1/23", "Q1/23"],
  ["month|/|year", "2023-03-01", "3/23", "2023-03"],
  ["Due |day|/|month|/|year", "1850-02-01", "Due 1/2/50", "Due 1850-02-01"],
  ["day|/|month| |hours|:|minutes| UTC", "2023-03-15T00:00:00", "15/3 0:00 UTC", "2023-03-15 00:00:00 UTC"],
  ["day|/|month| |minutes|:|seconds", "2023-03-15T12:00:09.58", "15/3 00:09.58", "2023-03-15 12:00:09.58"],
])("%s on %s in ODS", async ([format, value, shown, text]) => {
  const places = shown.includes(".") ? 2 : 0;
  const parts = format
    .split("|")
    .map((part) =>
      /^[a-z]/.test(part)
        ? `<number:${part} number:decimal-places="${places}"/>`
        : `<number:text>${part}</number:text>`,
    );
  const styles = `<office:automatic-styles><number:date-style style:name="N">${parts.join("")}</number:date-style>
    <style:style style:name="C" style:family="table-cell" style:data-style-name="N"/></office:automatic-styles>`;
  const cell = `<table:table-cell table:style-name="C" office:date-value="${value}"><text:p>${shown}</text:p></table:table-cell>`;
  const sheet = `<table:table table:name="A"><table:table-row>${cell}</table:table-row></table:table>`;
  expect((await parseHere(openDocumentOf("spreadsheet", sheet, { styles }), "ods")).text).toBe(`# A\n\n${text}`);
});
