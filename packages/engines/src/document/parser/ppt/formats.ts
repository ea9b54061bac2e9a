// A format is a mask, and then the fields that its bits name.
import type { Chunk } from "../compound/chunks.ts";
import { Cursor } from "../compound/cursor.ts";

/** In the order of the file. Those with no name are passed over. */
type Fields<Name extends string> = readonly (readonly [bits: number, bytes: 2 | 4 | "tabs", name?: Name])[];
type Values<Name extends string> = Partial<Record<Name, number>> & { mask: number };

const paragraphFields = [
  [0xf, 2, "bulletFlags"],
  [0x80, 2, "bullet"],
  [0x10, 2, "bulletFont"],
  [0x40, 2],
  [0x20, 4],
  ...[0x800, 0x1000, 0x2000, 0x4000, 0x100, 0x400, 0x8000].map((bit) => [bit, 2] as const),
  [0x10_0000, "tabs"],
  ...[0x1_0000, 0xe_0000, 0x20_0000].map((bits) => [bits, 2] as const),
] as const;
const runFields = [
  [0xffff, 2, "flags"],
  [0x1_0000, 2, "font"],
  [0x20_0000, 2],
  [0x40_0000, 2],
  [0x80_0000, 2, "symbolFont"],
  [0x2_0000, 2, "size"],
  [0x4_0000, 4, "ink"],
  [0x8_0000, 2, "shift"],
] as const;
const numberingFields = [
  [0x80_0000, 2],
  [0x200_0000, 2, "isNumbered"],
  [0x100_0000, 4, "scheme"],
] as const;
const languageFields = [...[1, 2, 4, 0x40].map((bit) => [bit, 2] as const), [0x20, 4]] as const;

export type ParagraphFormat = Values<"bulletFlags" | "bullet" | "bulletFont">;
export type RunFormat = Values<"flags" | "font" | "symbolFont" | "size" | "ink" | "shift">;
export type Numbering = Values<"isNumbered" | "scheme">;

function read<Name extends string>(cursor: Cursor, fields: Fields<Name>): Values<Name> {
  const mask = cursor.uint(4);
  const values: Partial<Record<Name, number>> = {};
  for (const [bits, bytes, name] of fields) {
    if (!(mask & bits)) continue;
    if (bytes === "tabs") cursor.bytes(4 * cursor.uint(2));
    else if (name) values[name] = cursor.uint(bytes);
    else cursor.at += bytes;
  }
  return { ...values, mask };
}

/** Those of a text's paragraphs, and then of its runs, each with the place where it ends. */
export function formatsIn(
  chunk: Chunk | undefined,
  length: number,
): { paragraphs: (ParagraphFormat & { end: number; depth: number })[]; runs: (RunFormat & { end: number })[] } {
  const cursor = new Cursor(chunk?.data ?? Buffer.of());
  function all<Format>(next: () => Format): (Format & { end: number })[] {
    const formats: (Format & { end: number })[] = [];
    for (let end = 0; end <= length && cursor.left >= 8; ) {
      end += cursor.uint(4);
      formats.push({ ...next(), end });
    }
    return formats;
  }
  return {
    paragraphs: all(() => ({ depth: cursor.uint(2), ...read(cursor, paragraphFields) })),
    runs: all(() => read(cursor, runFields)),
  };
}

/** A master's, for each depth of one kind of text. The later kinds number their depths. */
export function levelsIn({ data, instance }: Chunk): ParagraphFormat[] {
  const cursor = new Cursor(data);
  return cursor.many(cursor.uint(2), () => {
    if (instance >= 5) cursor.at += 2;
    const format = read(cursor, paragraphFields);
    read(cursor, runFields);
    return format;
  });
}

/** A paragraph's first run refers to one by its number. */
export function numberingsIn(chunk: Chunk | undefined): Numbering[] {
  const numberings: Numbering[] = [];
  for (const cursor = new Cursor(chunk?.data ?? Buffer.of()); cursor.left >= 12; ) {
    numberings.push(read(cursor, numberingFields));
    read(cursor, [[0x10_0000, 4]]);
    if (read(cursor, languageFields).mask & 0x200) cursor.bytes(4 * cursor.uint(4));
  }
  return numberings;
}
