// A workbook of Excel 5 to 2003, as [MS-XLS] has it: one stream of records.
import { Cursor } from "../compound/cursor.ts";
import { decryptStream, unlockOld } from "../encryption/rc4.ts";
import { lockedForGood } from "../faults.ts";

export const types = {
  formula: 0x06,
  end: 0x0a,
  header: 0x14,
  footer: 0x15,
  note: 0x1c,
  dateSystem: 0x22,
  lock: 0x2f,
  font: 0x31,
  continued: 0x3c,
  codePage: 0x42,
  object: 0x5d,
  columns: 0x7d,
  sheet: 0x85,
  palette: 0x92,
  shortNumbers: 0xbd,
  oldRichText: 0xd6,
  style: 0xe0,
  merges: 0xe5,
  backdrop: 0xe9,
  drawings: 0xeb,
  drawing: 0xec,
  strings: 0xfc,
  sharedText: 0xfd,
  rule: 0x1b0,
  condition: 0x1b1,
  objectText: 0x1b6,
  link: 0x1b8,
  number: 0x203,
  text: 0x204,
  truthOrError: 0x205,
  formulaText: 0x207,
  row: 0x208,
  shortNumber: 0x27e,
  format: 0x41e,
  start: 0x809,
  newCondition: 0x87a,
  moreMargins: 0x89c,
  chartText: 0x100d,
};

/** Those that an encrypted workbook leaves as they are. */
const clearTypes = [types.start, types.lock, 0xe1, 0x138, 0x194, 0x195, 0x196];
const headBytes = 4;

export interface XlsRecord {
  type: number;
  start: number;
  data: Buffer;
  /** Its data, and that of the records that continue it. */
  pieces: Buffer[];
}

export function* recordsFrom(stream: Buffer, start: number): Generator<XlsRecord, undefined> {
  const cursor = new Cursor(stream, start);
  while (cursor.left >= headBytes) {
    const record = { start: cursor.at, type: cursor.uint(2), data: cursor.counted(2) };
    const pieces = [record.data];
    while (cursor.left >= headBytes && stream.readUInt16LE(cursor.at) === types.continued) {
      cursor.at += 2;
      pieces.push(cursor.counted(2));
    }
    yield { ...record, pieces };
  }
}

export function unlocked(stream: Buffer, password: string | undefined): Buffer {
  const lock = recordsFrom(stream, 0)
    .take(4)
    .find(({ type }) => type === types.lock)?.data;
  if (!lock) return stream;
  if (lock.readUInt16LE(0) !== 1) throw lockedForGood();
  const plain = decryptStream(stream, 1024, unlockOld(lock.subarray(2), password));
  for (let at = 0; at + headBytes <= stream.length; at += headBytes + stream.readUInt16LE(at + 2)) {
    const type = stream.readUInt16LE(at);
    const clearBytes = clearTypes.includes(type) ? stream.readUInt16LE(at + 2) : type === types.sheet ? 4 : 0;
    stream.copy(plain, at, at, at + headBytes + clearBytes);
  }
  return plain;
}
