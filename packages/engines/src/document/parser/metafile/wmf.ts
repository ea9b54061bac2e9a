// A metafile of 16 bits, as [MS-WMF] has it.
import { codePageOf, decoderFor } from "../code-pages.ts";
import { Cursor } from "../compound/cursor.ts";
import { bitmapFileOf } from "./bitmap.ts";
import { type Font, fontIn, type Point, type Surface } from "./surface.ts";

const orders = {
  save: 0x1e,
  restore: 0x127,
  select: 0x12d,
  align: 0x12e,
  discard: 0x1f0,
  windowCorner: 0x20b,
  windowSize: 0x20c,
  line: 0x213,
  move: 0x214,
  font: 0x2fb,
  text: 0x521,
  spacedText: 0xa32,
};
/** Pens, brushes and the like take the same numbers as fonts: each the first that is free. */
const otherTools = [0xf7, 0x142, 0x1f9, 0x2fa, 0x2fc, 0x6ff];
/** Where the bitmap starts in each order that draws one. */
const bitmapStarts = new Map([
  [0x940, 16],
  [0xb41, 20],
  [0xf43, 22],
]);
const outlineOrders = [0x324, 0x325];
const minBitmapBytes = 40;
const hasBox = 0x6;

/** A file of its own has a further head, which a document leaves out. */
function startOf(file: Buffer): number {
  return file.toString("hex", 0, 4) === "d7cdc69a" ? 22 : 0;
}

export function isWmf(file: Buffer): boolean {
  return /^0[12]000900000[13]$/.test(file.toString("hex", startOf(file), startOf(file) + 6));
}

export function drawWmf(file: Buffer, surface: Surface): void {
  const tools: (Font | "other" | undefined)[] = [];
  const add = (tool: Font | "other"): void => {
    tools[tools.includes(undefined) ? tools.indexOf(undefined) : tools.length] = tool;
  };
  for (const cursor = new Cursor(file, startOf(file) + 18); cursor.left > 6; ) {
    const [words, order, { state }] = [cursor.uint(4), cursor.uint(2), surface];
    if (order === 0) return;
    const [data, bitmapStart] = [cursor.bytes(2 * words - 6), bitmapStarts.get(order)];
    if (bitmapStart && data.length > bitmapStart + minBitmapBytes)
      surface.bitmaps.push(bitmapFileOf(data.subarray(bitmapStart)));
    else if (order === orders.windowCorner) state.windowCorner = pointAt(data, 0);
    else if (order === orders.windowSize) {
      const [width, height] = pointAt(data, 0);
      state.windowSize = [Math.sign(width), Math.sign(height)];
      surface.frame ??= { left: 0, top: 0, right: Math.abs(width), bottom: Math.abs(height) };
    } else if (order === orders.move) state.pen = pointAt(data, 0);
    else if (order === orders.align) state.alignment = data.readUInt16LE(0);
    else if (order === orders.line) surface.lineTo(pointAt(data, 0));
    else if (outlineOrders.includes(order)) surface.outline(new Cursor(data, 2), data.readUInt16LE(0), 2);
    else if (order === orders.save) surface.save();
    else if (order === orders.restore) surface.restore(data.readInt16LE(0));
    else if (order === orders.font) add(fontIn(data, 2));
    else if (otherTools.includes(order)) add("other");
    else if (order === orders.discard) tools.fill(undefined, data.readUInt16LE(0), data.readUInt16LE(0) + 1);
    else if (order === orders.select) {
      const tool = tools[data.readUInt16LE(0)];
      if (typeof tool === "object") state.font = tool;
    } else if (order === orders.text || order === orders.spacedText)
      drawText(data, order === orders.spacedText, surface);
  }
}

function drawText(data: Buffer, isSpaced: boolean, surface: Surface): void {
  const cursor = new Cursor(data, isSpaced ? 4 : 0);
  const length = cursor.uint(2);
  if (isSpaced && cursor.uint(2) & hasBox) cursor.at += 8;
  const text = decoderFor(codePageOf(surface.state.font?.characterSet) ?? 1252).decode(cursor.bytes(length));
  cursor.at += length % 2;
  const hasSteps = isSpaced && cursor.left >= 2 * length && text.length === length;
  surface.write(
    text,
    pointAt(data, isSpaced ? 0 : cursor.at),
    cursor.many(hasSteps ? length : 0, () => cursor.uint(2)),
  );
}

function pointAt(data: Buffer, at: number): Point {
  return [data.readInt16LE(at + 2), data.readInt16LE(at)];
}
