// What lies over a sheet's cells.
import { Chunk } from "../compound/chunks.ts";
import { Cursor } from "../compound/cursor.ts";
import { art, type OldShape, shapesOf } from "../compound/old-shape.ts";
import { hidden } from "../look.ts";
import type { Output } from "../output.ts";
import { loseEmbedded, writePicture } from "../pictures.ts";
import { types, type XlsRecord } from "./records.ts";
import { Strings } from "./strings.ts";
import type { Workbook } from "./workbook.ts";

interface Thing {
  kind: number;
  id: number;
  /** By their types. */
  fields: Map<number, Buffer>;
  text: string;
}

const kinds = { picture: 8, checkBox: 11, radioButton: 12, comment: 25 };
const fieldTypes = { source: 9, state: 0x12 };
/** Of a column and a row that were left as they are. */
const usualInches = { width: 0.67, height: 0.2 };

export function writeObjects(records: XlsRecord[], workbook: Workbook, output: Output): void {
  const all = (wanted: number): XlsRecord[] => records.filter(({ type }) => type === wanted);
  const { things, drawing } = workbook.isOld ? { things: [], drawing: undefined } : partsOf(records);
  const texts = new Map(things.map(({ id, text }) => [id, text]));
  for (const { data } of all(types.note)) {
    const [row, column] = [data.readUInt16LE(0), data.readUInt16LE(2)];
    const text = workbook.isOld ? workbook.textIn({ data, pieces: [data] }, 4) : texts.get(data.readUInt16LE(6));
    output.paragraph(`Comment on ${columnNameOf(column)}${row + 1}: ${text ?? ""}`);
  }
  if (workbook.isOld && all(types.object).length > 0) loseEmbedded(output);
  for (const { kind, fields, text } of things) {
    if (kind === kinds.picture && fields.has(fieldTypes.source)) loseEmbedded(output);
    else if (kind === kinds.checkBox || kind === kinds.radioButton)
      output.paragraph([
        { type: "checkbox", isChecked: fields.get(fieldTypes.state)?.[0] === 1 },
        { text: ` ${text}` },
      ]);
    else if (kind !== kinds.comment) output.paragraph(text);
  }
  // A chart's values stand in the sheets.
  for (const title of all(types.chartText)) output.paragraph(workbook.textIn(title, 2, 1));
  for (const shape of shapesOf(drawing).flatMap(({ leaves }) => leaves)) {
    const picture = shape.picture();
    if (picture) writePicture({ ...picture, ...sizeOf(shape) }, shape.isHidden ? hidden : {}, output);
    output.paragraph(shape.text("wordArt") ?? "");
  }
}

/** A sheet's drawing is cut wherever a shape has an object or a text, and may go on in what continues those. */
function partsOf(records: XlsRecord[]): { things: Thing[]; drawing?: Chunk } {
  const things: Thing[] = [];
  const drawn = records.flatMap(({ type, data, pieces }) => {
    if (type === types.object) things.push(thingIn(data));
    if (type !== types.objectText)
      return type === types.drawing ? pieces : type === types.object ? pieces.slice(1) : [];
    const [length, thing] = [data.readUInt16LE(10), things.at(-1)];
    const strings = new Strings({ data, pieces }, data.length);
    if (thing && length > 0) thing.text = strings.characters(length);
    // Its runs follow.
    strings.at += length && data.readUInt16LE(12);
    return strings.bytes(Math.max(strings.left, 0));
  });
  const bytes = Buffer.concat(drawn);
  return { things, drawing: bytes.length > 0 ? new Chunk(bytes) : undefined };
}

function thingIn(data: Buffer): Thing {
  const fields = new Map<number, Buffer>();
  for (const cursor = new Cursor(data); cursor.left >= 4; )
    fields.set(cursor.uint(2), cursor.bytes(Math.min(cursor.uint(2), cursor.left)));
  return { kind: data.readUInt16LE(4), id: data.readUInt16LE(6), fields, text: "" };
}

/** About right, which is enough to tell an icon. Its corners are cells, and shares of them. */
function sizeOf({ chunk }: OldShape): { width?: number; height?: number } {
  const place = chunk.child(art.place)?.data;
  if (!place) return {};
  const cellsAt = (at: number, steps: number): number => place.readUInt16LE(at) + place.readUInt16LE(at + 2) / steps;
  return {
    width: usualInches.width * (cellsAt(10, 1024) - cellsAt(2, 1024)) || undefined,
    height: usualInches.height * (cellsAt(14, 256) - cellsAt(6, 256)) || undefined,
  };
}

function columnNameOf(index: number): string {
  return (index >= 26 ? columnNameOf(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
}
