import type { Margins } from "../sheet-margins.ts";
import { types, type XlsRecord } from "./records.ts";
import { Strings } from "./strings.ts";
import type { Workbook } from "./workbook.ts";

export const marginTypes = [types.header, types.footer, types.moreMargins];

/** A sheet's own records come first. Later ones are those of its saved views. */
export function marginsIn(records: XlsRecord[], workbook: Workbook): Margins {
  const [header, footer, more] = marginTypes.map((wanted) => records.find(({ type }) => type === wanted));
  const textsIn = (record: XlsRecord | undefined): string[] =>
    record?.data.length ? [workbook.textIn(record, 0, workbook.isOld ? 1 : 2)] : [];
  const margins = { headers: textsIn(header), footers: textsIn(footer) };
  if (!more || more.data.length <= 38 || more.data.subarray(12, 28).some(Boolean)) return margins;
  // The header and the footer of even pages, and then of the first. Each pair has a bit that switches it on.
  const strings = new Strings(more, 38);
  for (const at of [0, 1, 2, 3]) {
    const text = more.data.readUInt16LE(30 + 2 * at) > 0 ? strings.next().text : "";
    if (more.data.readUInt8(28) & (at < 2 ? 1 : 2)) margins[at % 2 ? "footers" : "headers"].push(text);
  }
  return margins;
}
