import type { Pixels } from "@mediabus/media/image/pixels";
import { channelsOf } from "../writer/colour.ts";
import type { Picture, Shares } from "../writer/model.ts";

/** What a reader sees of a picture. A file keeps what was cropped away or painted over. */
export function asShown(whole: Pixels, { crop, covers = [] }: Picture): Pixels {
  const pixels = crop ? cropped(whole, crop) : whole;
  for (const cover of covers) {
    const colour = Buffer.from(channelsOf(cover.colour));
    for (const row of rowsOf(pixels, cover)) row.fill(colour);
  }
  return pixels;
}

function cropped(pixels: Pixels, crop: Shares): Pixels {
  const rows = rowsOf(pixels, crop);
  return { width: (rows[0]?.length ?? 0) / 3, height: rows.length, data: Buffer.concat(rows) };
}

/** Views of the pixels in a box, at least one. */
function rowsOf({ width, height, data }: Pixels, box: Shares): Buffer[] {
  const [left, right] = rangeOf(box.left, box.right, width);
  const [top, bottom] = rangeOf(box.top, box.bottom, height);
  return Array.from({ length: bottom - top }, (_, row) =>
    Buffer.from(data.buffer, data.byteOffset + 3 * ((top + row) * width + left), 3 * (right - left)),
  );
}

function rangeOf(from: number, to: number, count: number): [start: number, end: number] {
  const start = Math.min(Math.max(Math.floor(from * count) || 0, 0), count - 1);
  return [start, Math.min(Math.max(Math.ceil(to * count) || 0, start + 1), count)];
}
