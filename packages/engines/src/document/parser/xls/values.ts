import type { CellValue } from "../cells.ts";
import { recordsFrom, types, type XlsRecord } from "./records.ts";
import type { Workbook } from "./workbook.ts";

const errors: Record<number, string> = {
  0: "#NULL!",
  7: "#DIV/0!",
  15: "#VALUE!",
  23: "#REF!",
  29: "#NAME?",
  36: "#NUM!",
  42: "#N/A",
};

type Read = (record: XlsRecord, workbook: Workbook) => CellValue;

/** Each such record starts with a row, a column and a style. */
const readers = new Map<number, Read>([
  [types.sharedText, ({ data }, workbook) => workbook.sharedText(data.readUInt32LE(6))],
  [types.text, (record, workbook) => workbook.textIn(record, 6)],
  [types.oldRichText, (record, workbook) => workbook.textIn(record, 6)],
  [types.number, ({ data }) => data.readDoubleLE(6)],
  [types.shortNumber, ({ data }) => shortNumberAt(data, 6)],
  [types.truthOrError, ({ data }) => (data[7] ? errorOf(data[6]) : data[6] === 1)],
  [types.formula, resultOf],
]);

export function holdsValues({ type }: XlsRecord): boolean {
  return readers.has(type) || type === types.shortNumbers;
}

/** From its first column on. */
export function valuesIn(record: XlsRecord, workbook: Workbook): { style: number; value: CellValue }[] {
  const { type, data } = record;
  const read = readers.get(type);
  if (read) return [{ style: data.readUInt16LE(4), value: read(record, workbook) }];
  return Array.from({ length: data.length / 6 - 1 }, (_, at) => ({
    style: data.readUInt16LE(4 + 6 * at),
    value: shortNumberAt(data, 6 + 6 * at),
  }));
}

/** No formula is run. A stored result that is a text follows in a record of its own. */
function resultOf({ data, start }: XlsRecord, workbook: Workbook): CellValue {
  if (data.readUInt16LE(12) !== 0xffff) return data.readDoubleLE(6);
  if (data[6] !== 0) return data[6] === 1 ? data[8] === 1 : data[6] === 2 ? errorOf(data[8]) : "";
  const text = recordsFrom(workbook.stream, start)
    .take(3)
    .drop(1)
    .find((record) => record.type === types.formulaText || holdsValues(record));
  return text?.type === types.formulaText ? workbook.textIn(text, 0) : "";
}

/** Some programs store an empty text for every result, which no sum or other arithmetic gives. Its last step tells. */
export function lacksResult({ type, data }: XlsRecord): boolean {
  if (type !== types.formula || data[6] !== 3 || data.readUInt16LE(12) !== 0xffff) return false;
  return /(?:0[3-7]|1910....|[246]2..0400)$/.test(data.toString("hex", 22, 22 + data.readUInt16LE(20)));
}

function errorOf(code = 0): string {
  return errors[code] ?? "#N/A";
}

/** An integer or the upper half of a double, and maybe a hundred times too large. */
function shortNumberAt(data: Buffer, at: number): number {
  const bits = data.readInt32LE(at);
  const double = Buffer.alloc(8);
  double.writeInt32LE(bits & ~3, 4);
  return (bits & 2 ? bits >> 2 : double.readDoubleLE()) / (bits & 1 ? 100 : 1);
}
