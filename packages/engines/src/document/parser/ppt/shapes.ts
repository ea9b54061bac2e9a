import type { Chunk } from "../compound/chunks.ts";
import { art, type OldShape } from "../compound/old-shape.ts";
import { hidden, type Look, shown } from "../look.ts";
import { loseEmbedded, writePicture } from "../pictures.ts";
import { type Box, groundOf, rescaled, type Shape } from "../shapes.ts";
import { extensionsOf, types } from "./file.ts";
import { numberingsIn } from "./formats.ts";
import { linkIdIn, type Setting, SlideText } from "./text.ts";

export interface Page extends Setting {
  /** The texts of its placeholders, where the list of slides keeps them. */
  outline: SlideText[];
  /** Of a master only the words count, and not those of its placeholders. */
  isMaster?: boolean;
}

const unitsPerInch = 576;
/** A date, a number, a footer and a header. The slide does not hold their text, only a star. */
const marginPlaceholders = [7, 8, 9, 10];

/** From the back to the front, out of their groups. */
export function shapesOn(shapes: OldShape[], page: Page, place = (box: Box): Box => box): Shape[] {
  return shapes.flatMap((shape): Shape | Shape[] => {
    const own = boxOf(shape);
    const box = own && place(own);
    if (shape.members.length === 0) return shapeOf(shape, box, page);
    if ((shape.number("table") ?? 0) & 1)
      return { box, fill: "mixed", isTable: true, write: (look) => writeTable(shape.members, page, look) };
    const frame = boxIn(shape.chunk.child(art.groupFrame));
    return shapesOn(shape.members, page, (inner) => (box && frame ? rescaled(inner, frame, box) : inner));
  });
}

function shapeOf(shape: OldShape, box: Box | undefined, page: Page): Shape {
  const { output, isMaster } = page;
  const data = shape.chunk.child(art.hostData);
  const placeholder = data?.child(types.placeholder)?.data[4];
  const fill = shape.isHidden ? "none" : shape.fill(page.colours);
  // A slide's placeholder may take its fill from this one.
  if (isMaster && placeholder) return { box, fill: fill === "none" ? fill : "mixed" };
  const [text, picture, wordArt] = [textOf(shape, page), isMaster ? undefined : shape.picture(), shape.text("wordArt")];
  const isField = text.text.trim() === "*" && (isMaster || marginPlaceholders.includes(placeholder ?? 0));
  if (isField || !(text.text.trim() || picture || wordArt)) return { box, fill };

  const write = (placed: Look): void => {
    const link = page.links.get(linkIdIn(data?.child(types.click)));
    const look = { ...placed, ...(shape.isHidden && !placed.concealment && hidden), link };
    const size = box && { width: (box.right - box.left) / unitsPerInch, height: (box.bottom - box.top) / unitsPerInch };
    // Its picture is only a view of it.
    if (data?.child(types.embedded)) loseEmbedded(output);
    else if (picture) writePicture({ ...picture, ...size }, look, output);
    output.paragraph([shown(wordArt ?? "", look)]);
    text.write(page, look, numberingsIn(extensionsOf(data).find(({ type }) => type === types.numbering)));
  };
  return { box, fill, isTitle: text.isTitle, write };
}

/** A table is a group of boxes and lines, and only their places say which cell is which. */
function writeTable(members: OldShape[], page: Page, look: Look): void {
  const { output } = page;
  const cells = members
    .flatMap((shape) => {
      const box = boxOf(shape);
      return box && box.right > box.left && box.bottom > box.top ? { shape, ...box } : [];
    })
    .sort((a, b) => a.top - b.top || a.left - b.left);
  const [lefts = [], tops = []] = (["left", "top"] as const).map((side) => [
    ...new Set(cells.map((cell) => cell[side])),
  ]);
  const countIn = (edges: number[], from: number, to: number): number =>
    edges.filter((edge) => edge >= from && edge < to - 1).length;
  output.startTable();
  for (const row of Map.groupBy(cells, ({ top }) => top).values()) {
    for (const { shape, left, right, top, bottom } of row) {
      textOf(shape, page).write(page, { ...look, ground: groundOf(shape.fill(page.colours), look.ground) });
      const [columnSpan, rowSpan] = [countIn(lefts, left, right), countIn(tops, top, bottom)];
      output.endCell({ column: countIn(lefts, -Infinity, left), columnSpan, rowSpan });
    }
    output.endRow();
  }
  output.endTable();
}

function textOf({ chunk }: OldShape, { outline }: Page): SlideText {
  const box = chunk.child(art.text);
  return outline[box?.child(types.outlineText)?.data.readInt32LE(0) ?? -1] ?? new SlideText(box?.children ?? []);
}

function boxOf({ chunk }: OldShape): Box | undefined {
  const place = chunk.child(art.place)?.data;
  if (!place) return boxIn(chunk.child(art.placeInGroup));
  const bytes = place.length >= 16 ? 4 : 2;
  const at = (index: number): number => place.readIntLE(index * bytes, bytes);
  return { top: at(0), left: at(1), right: at(2), bottom: at(3) };
}

function boxIn(chunk: Chunk | undefined): Box | undefined {
  const at = (index: number): number => chunk?.data.readInt32LE(4 * index) ?? 0;
  return chunk && { left: at(0), top: at(1), right: at(2), bottom: at(3) };
}
