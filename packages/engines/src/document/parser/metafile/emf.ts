// An enhanced metafile, as [MS-EMF] has it.
import { Cursor } from "../compound/cursor.ts";
import { bitmapFileOf } from "./bitmap.ts";
import { type Font, fontIn, type Point, type Surface } from "./surface.ts";

const settings = new Map([
  [9, "windowSize"],
  [10, "windowCorner"],
  [11, "viewportSize"],
  [12, "viewportCorner"],
  [27, "pen"],
] as [number, "windowSize" | "windowCorner" | "viewportSize" | "viewportCorner" | "pen"][]);
const orders = {
  end: 14,
  align: 22,
  save: 33,
  restore: 34,
  transform: 35,
  retransform: 36,
  select: 37,
  line: 54,
  font: 82,
  text: 84,
};
/** Where the orders that draw a bitmap say where it lies. */
const bitmapFields: Record<number, number> = { 76: 84, 77: 84, 80: 48, 81: 48, 114: 84 };
/** How wide the numbers are in each order that draws an outline. */
const outlineBytes: Record<number, 2 | 4> = { 3: 4, 4: 4, 86: 2, 87: 2 };
const otherTextOrders = [83, 96, 97, 108];
const byGlyphs = 0x10;
const transforms = { none: 1, first: 2, last: 3 };

export function isEmf(file: Buffer): boolean {
  return file.toString("latin1", 0, 4) === "\x01\0\0\0" && file.toString("latin1", 40, 44) === " EMF";
}

export function drawEmf(file: Buffer, surface: Surface): void {
  // Its frame is in hundredths of a millimetre, and the screen that it was made for is given in both units.
  const edge = (at: number): number =>
    (file.readInt32LE(at) * file.readInt32LE(72 + (at % 8))) / (100 * file.readInt32LE(80 + (at % 8)));
  surface.frame = { left: edge(24), top: edge(28), right: edge(32), bottom: edge(36) };
  const fonts = new Map<number, Font>();
  for (const cursor = new Cursor(file); file.readUInt32LE(cursor.at) !== orders.end; ) {
    const data = cursor.bytes(Math.max(file.readUInt32LE(cursor.at + 4), 8));
    const [order, { state }] = [data.readUInt32LE(0), surface];
    const [setting, bitmapField, outline] = [settings.get(order), bitmapFields[order], outlineBytes[order]];
    if (setting) state[setting] = pointAt(data, 8);
    else if (bitmapField) drawBitmap(data, bitmapField, surface);
    else if (order === orders.align) state.alignment = data.readUInt32LE(8);
    else if (order === orders.line) surface.lineTo(pointAt(data, 8));
    else if (outline) surface.outline(new Cursor(data, 28), data.readUInt32LE(24), outline);
    else if (order === orders.save) surface.save();
    else if (order === orders.restore) surface.restore(data.readInt32LE(8));
    else if (order === orders.transform || order === orders.retransform) transform(data, surface);
    else if (order === orders.font) fonts.set(data.readUInt32LE(8), fontIn(data.subarray(12), 4));
    else if (order === orders.select) state.font = fonts.get(data.readUInt32LE(8)) ?? state.font;
    else if (order === orders.text && !(data.readUInt32LE(52) & byGlyphs)) drawText(data, surface);
    else surface.hasUnnamed ||= order === orders.text || otherTextOrders.includes(order);
  }
}

function drawText(data: Buffer, surface: Surface): void {
  const [length, steps] = [data.readUInt32LE(44), new Cursor(data, data.readUInt32LE(72) || data.length)];
  const text = new Cursor(data, data.readUInt32LE(48)).bytes(2 * length).toString("utf16le");
  surface.write(
    text,
    pointAt(data, 36),
    steps.many(steps.left ? length : 0, () => steps.uint(4) | 0),
  );
}

function drawBitmap(data: Buffer, at: number, surface: Surface): void {
  const part = (field: number): Buffer =>
    new Cursor(data, data.readUInt32LE(field)).bytes(data.readUInt32LE(field + 4));
  const [[x, y], [width, height]] = [pointAt(data, 24), pointAt(data, 32)];
  // With no bitmap, it fills a box.
  if (part(at).length === 0) surface.rule([x, y], [x + width, y + height]);
  else surface.bitmaps.push(bitmapFileOf(Buffer.concat([part(at), part(at + 8)]), part(at).length));
}

/** Only what scales and shifts is followed. */
function transform(data: Buffer, { state }: Surface): void {
  const way = data.length > 32 ? data.readUInt32LE(32) : 0;
  const pair = (...places: Point): Point => [data.readFloatLE(places[0]), data.readFloatLE(places[1])];
  const unchanged = { scale: [1, 1] as Point, shift: [0, 0] as Point };
  const given = way === transforms.none ? unchanged : { scale: pair(8, 20), shift: pair(24, 28) };
  const [first, last] =
    way === transforms.last ? [state, given] : [given, way === transforms.first ? state : unchanged];
  const both = (of: (axis: 0 | 1) => number): Point => [of(0), of(1)];
  [state.scale, state.shift] = [
    both((axis) => first.scale[axis] * last.scale[axis]),
    both((axis) => first.shift[axis] * last.scale[axis] + last.shift[axis]),
  ];
}

function pointAt(data: Buffer, at: number): Point {
  return [data.readInt32LE(at), data.readInt32LE(at + 4)];
}
