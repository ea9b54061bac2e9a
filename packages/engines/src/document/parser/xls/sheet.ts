import { Cells, columnCount, loseRule, type Range } from "../cells.ts";
import { Cursor, wideText } from "../compound/cursor.ts";
import { required } from "../compound/streams.ts";
import { damaged } from "../faults.ts";
import { withAnchor } from "../fields.ts";
import type { Output } from "../output.ts";
import { writeMargins } from "../sheet-margins.ts";
import { marginsIn, marginTypes } from "./margins.ts";
import { writeObjects } from "./objects.ts";
import { recordsFrom, types, type XlsRecord } from "./records.ts";
import { holdsValues, lacksResult, valuesIn } from "./values.ts";
import type { Workbook } from "./workbook.ts";

/** A cell's row and column, and then its record's place in the stream, fit in one number. */
const places = 2 ** 29;
const objectTypes = [types.drawing, types.object, types.objectText, types.note, types.chartText];
const webAddress = "e0c9ea79";

export function writeSheet(start: number, workbook: Workbook, output: Output): void {
  const cells = new Cells(output);
  const [filled, objects, hiddenRows]: [number[], XlsRecord[], Set<number>] = [[], [], new Set()];
  const margins: XlsRecord[] = [];
  let depth = 0;
  let isWhole = false;
  for (const record of recordsFrom(workbook.stream, start)) {
    const { type, data } = record;
    // A chart's records stand among its sheet's, with a start and an end of their own.
    depth += Number(type === types.start) - Number(type === types.end);
    isWhole = type === types.end && depth === 0;
    if (depth <= 0) break;
    if (type === types.chartText || (depth === 1 && objectTypes.includes(type))) objects.push(record);
    else if (depth > 1) continue;
    else if (holdsValues(record)) filled.push((data.readUInt16LE(0) * 256 + data.readUInt8(2)) * places + record.start);
    else if (marginTypes.includes(type)) margins.push(record);
    else if (changesText(record)) loseRule(output);
    else if (type !== types.row) describe(record, cells);
    else if (data.readUInt8(12) & 0x20) hiddenRows.add(data.readUInt16LE(0) + 1);
  }

  const { headers, footers } = marginsIn(margins, workbook);
  writeMargins(headers, output);
  let lastRow = 0;
  output.startTable();
  // Some programs write a column at a time.
  for (const key of Float64Array.from(filled).sort()) {
    const record = required(recordsFrom(workbook.stream, key % places).next().value);
    const [row, first] = [record.data.readUInt16LE(0) + 1, record.data.readUInt16LE(2) + 1];
    if (row > lastRow) output.endRow(row - lastRow);
    lastRow = row;
    if (lacksResult(record)) output.lose("unreadContent", "Some formulas have no stored result.", "Open and save it.");
    for (const [at, { value, style }] of valuesIn(record, workbook).entries())
      if (value !== "") cells.write(value, workbook.style(style), row, first + at, hiddenRows.has(row));
  }
  output.endTable();
  writeMargins(footers, output);
  writeObjects(objects, workbook, output);
  if (!isWhole) throw damaged();
}

function describe({ type, data }: XlsRecord, cells: Cells): void {
  const cursor = new Cursor(data);
  if (type === types.merges) for (let left = cursor.uint(2); left > 0; left--) cells.merge(rangeIn(cursor));
  else if (type === types.link) cells.link(rangeIn(cursor), addressIn(cursor));
  else if (type === types.rule) cells.painted.push(rangeIn(new Cursor(data, 4)));
  else if (type === types.backdrop) cells.painted.push({ top: 1, left: 1, bottom: Infinity, right: columnCount });
  else if (type === types.columns && (data.readUInt8(8) & 1 || data.readUInt16LE(4) === 0))
    cells.hiddenColumns.fill(1, data.readUInt16LE(0) + 1, data.readUInt16LE(2) + 2);
}

/** Whether it is a conditional rule that formats numbers, or whose font has a line through it. */
function changesText({ type, data }: XlsRecord): boolean {
  const hasFormat = type === types.condition || (type === types.newCondition && Boolean(data[18] || data[19]));
  if (!hasFormat) return false;
  const format = data.subarray(type === types.condition ? 6 : 22);
  const [parts = 0, style = 0, unchanged = 0] = [format[3], format[74], format[94]];
  return Boolean(parts & 2 || (parts & 4 && style & ~unchanged & 0x80));
}

function rangeIn(cursor: Cursor): Range {
  const next = (): number => cursor.uint(2) + 1;
  return { top: next(), bottom: next(), left: next(), right: next() };
}

/** Nothing for a link that leads to a cell. Each of a link's parts is there if its bit says so. */
function addressIn(cursor: Cursor): string | undefined {
  cursor.at += 20;
  const bits = cursor.uint(4);
  const textIf = (bit: number): string | undefined => (bits & bit ? cursor.text(4).split("\0")[0] : undefined);
  const [, , spelt] = [textIf(0x10), textIf(0x80), textIf(0x100)];
  if (!(bits & 1) || spelt) return spelt;
  if (cursor.bytes(16).toString("hex", 0, 4) === webAddress)
    return withAnchor(wideText(cursor.counted(4)), textIf(0x8));
  return "../".repeat(Math.min(cursor.uint(2), 20)) + cursor.counted(4).toString("latin1").split("\0")[0];
}
