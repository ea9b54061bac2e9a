import type { Colour } from "../../../writer/colour.ts";
import { black, white } from "../../../writer/colour.ts";
import { Cursor, colourAt } from "../compound/cursor.ts";
import type { Look } from "../look.ts";

/** Those of runs, paragraphs, rows and sections that change what a text says. */
const codes = {
  isDeleted: 0x0800,
  isInserted: 0x0801,
  isControl: 0x0806,
  isObject: 0x080a,
  isStruck: 0x0837,
  isOutlined: 0x0838,
  isHidden: 0x083c,
  isSpecial: 0x0855,
  highlight: 0x2a0c,
  oldInk: 0x2a42,
  position: 0x2a48,
  isStruckTwice: 0x2a53,
  shift: 0x4845,
  oldRunShading: 0x4866,
  runStyle: 0x4a30,
  size: 0x4a43,
  font: 0x4a4f,
  ink: 0x6870,
  dataPlace: 0x6a03,
  symbol: 0x6a09,
  runShading: 0xca71,

  isInTable: 0x2416,
  endsRow: 0x2417,
  endsInnerCell: 0x244b,
  endsInnerRow: 0x244c,
  depth: 0x260a,
  outlineLevel: 0x2640,
  oldShading: 0x442d,
  list: 0x460b,
  longProperties: 0x6646,
  tableDepth: 0x6649,
  shading: 0xc64d,

  cells: 0xd608,
  oldCellShadings: 0xd609,
  cellShadings: 0xd612,
  hasTitlePage: 0x300a,
};
type Name = keyof typeof codes;
const names = new Map(Object.entries(codes).map(([name, code]) => [code, name as Name]));

/** By the top three bits of a code. 0 is for a value that states its own length. */
const valueBytes = [1, 1, 2, 4, 2, 2, 0, 3];
/** A flag may say "as the style has it", or "the other way". */
const [asBefore, opposite] = [0x80, 0x81];

export type Properties = Partial<Record<Name, Buffer>>;

/** Some properties, with those that `changes` lists laid over them. */
export function changed(base: Properties, changes: Buffer | undefined): Properties {
  if (!changes?.length) return base;
  const properties = { ...base };
  for (const cursor = new Cursor(changes); cursor.left > 2; ) {
    const code = cursor.uint(2);
    const bytes = valueBytes[code >> 13] || (code === codes.cells ? cursor.uint(2) - 1 : cursor.uint(1));
    if (bytes > cursor.left || bytes < 0) break;
    const [name, value] = [names.get(code), cursor.bytes(bytes)];
    if (!name || (code >> 13 === 0 && value[0] === asBefore)) continue;
    properties[name] = code >> 13 === 0 && value[0] === opposite ? Buffer.of(Number(!isOn(base[name]))) : value;
  }
  return properties;
}

export function isOn(flag: Buffer | undefined): boolean {
  return Boolean(flag?.[0]);
}

/** Word's sixteen, counted from 1. */
const palette = [
  ...[undefined, black, 0x0000ff, 0x00ffff, 0x00ff00, 0xff00ff, 0xff0000, 0xffff00, white],
  ...[0x000080, 0x008080, 0x008000, 0x800080, 0x800000, 0x808000, 0x808080, 0xc0c0c0],
];

export function colourOf(exact: Buffer | undefined, number = 0): Colour | undefined {
  return exact ? (exact[3] ? undefined : colourAt(exact)) : palette[number];
}

/** A shading has a pattern with two colours, in ten bytes, or in two as Word 97 wrote it. */
export function shadingOf(exact: Buffer | undefined, old: Buffer | undefined): Look {
  const bits = old?.length === 2 ? old.readUInt16LE() : 0;
  const isExact = exact?.length === 10;
  const pattern = isExact ? exact.readUInt16LE(8) : bits >> 10;
  const front = colourOf(isExact ? exact.subarray(0, 4) : undefined, bits & 31);
  const ground = colourOf(isExact ? exact.subarray(4, 8) : undefined, (bits >> 5) & 31);
  if (pattern === 1) return { ground: front ?? black };
  if (pattern > 1 && pattern !== (isExact ? 0xffff : 63)) return { ground: undefined };
  return ground === undefined ? {} : { ground };
}
