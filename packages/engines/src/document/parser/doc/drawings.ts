import { crc32 } from "node:zlib";
import { Chunk, chunksIn } from "../compound/chunks.ts";
import { Cursor } from "../compound/cursor.ts";
import { art, OldShape, shapesOf } from "../compound/old-shape.ts";
import { fileOf, storedPicture } from "../compound/stored-picture.ts";
import { required } from "../compound/streams.ts";
import { twipsPerInch } from "../length.ts";
import type { Output } from "../output.ts";
import type { FoundPicture } from "../pictures.ts";
import type { WordFile } from "./file.ts";

/** A shape that floats over the page, or behind it. */
export interface Floating {
  shape: OldShape;
  size: { width: number; height: number };
  isBehind: boolean;
}

const hasFileName = 0x66;
const inLine = "line ";

/** By the places in the text that they are anchored to. */
export function floatingShapesOf(file: WordFile): Map<number, Floating> {
  const table = file.table("drawings");
  const shapes = new Map<number | undefined, OldShape>();
  // What all share is followed by the body's drawing and the margins', each after a byte that says which it is.
  for (let at = table.length && new Chunk(table).size + 1; at < table.length; at += new Chunk(table, at).size + 1)
    for (const shape of shapesOf(new Chunk(table, at))) shapes.set(shape.id, shape);

  const floating = new Map<number, Floating>();
  for (const [name, story] of [
    ["shapes", "body"],
    ["marginShapes", "margins"],
  ] as const) {
    for (const { start, data } of file.stretches(name, 26)) {
      const shape = shapes.get(data.readUInt32LE(0));
      const inches = (at: number): number => (data.readInt32LE(at + 8) - data.readInt32LE(at)) / twipsPerInch;
      const [size, isBehind] = [{ width: inches(4), height: inches(8) }, (data.readUInt16LE(20) & 0x4000) !== 0];
      if (shape) floating.set(file.story(story).start + start, { shape, size, isBehind });
    }
  }
  return floating;
}

/** Whether the page has a colour or a picture of its own. */
export function hasPaintedPage(file: WordFile): boolean {
  const table = file.table("drawings");
  const at = table.length && new Chunk(table).size + 1;
  const ground = at < table.length ? new Chunk(table, at).child(art.shape) : undefined;
  return ground !== undefined && new OldShape(ground).plainColour([]) !== 0xffffff;
}

/** What stands in a line. Nothing for one that only keeps the place of a floating shape, or is a rule. */
export function pictureInLine(file: WordFile, place: number, output: Output): FoundPicture | undefined {
  const { head, shape, stored } = partsAt(file, place);
  const found = shape?.type === art.shape ? new OldShape(shape).picture() : { name: "" };
  const inches = (at: number): number => (head.readInt16LE(at) * head.readUInt16LE(at + 4)) / 1000 / twipsPerInch;
  const name = stored && found?.name ? output.pictureName(`${stored.size} ${crc32(stored.data)}`, inLine + place) : "";
  return found && { ...found, name, width: inches(28), height: inches(30) };
}

export function extractPicture(file: WordFile, name: string): Buffer {
  if (name.startsWith(inLine)) return fileOf(required(partsAt(file, Number(name.slice(inLine.length))).stored));
  return storedPicture(new Chunk(file.table("drawings")), name, (offset) => new Chunk(file.main, offset));
}

function partsAt({ data }: WordFile, place: number): { head: Buffer; shape?: Chunk; stored?: Chunk } {
  const cursor = new Cursor(data.subarray(place, place + data.readUInt32LE(place)));
  const head = cursor.bytes(data.readUInt16LE(place + 4));
  if (head.readUInt16LE(6) === hasFileName) cursor.counted(1);
  const [shape, stored] = chunksIn(cursor.bytes(cursor.left));
  return { head, shape, stored };
}
