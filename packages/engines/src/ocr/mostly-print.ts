import type { Pixels } from "@mediabus/media/image/pixels";
import { centreOf, heightOf, holds, widthOf } from "../layout/geometry.ts";
import type { Box } from "../layout/page.ts";
import { boundsOf, type Region } from "./region.ts";
import type { Scan } from "./scan.ts";
import { sum } from "./statistics.ts";

/** Of the picture: print that covers this much leaves room for little else. */
const fillingFrom = 0.25;
/** A photo of a receipt shows the table too, but nobody sends so many lines for their background. */
const manyLines = 12;
/** Of a screen or a page, this much is in its few commonest colours. */
const [plainFrom, plainColours] = [0.8, 4];

/** Whether a picture has no subject but its print and codes, which lie in these regions. */
export function isMostlyPrint(regions: readonly Region[], { sheet, survey }: Scan, pixels: Pixels): boolean {
  if (regions.length === 0) return false;
  const boxes = regions.map((region) => boundsOf(sheet.place(region)));
  const cover = sum(boxes.map((box) => widthOf(box) * heightOf(box))) / (sheet.width * sheet.height);
  if (cover >= fillingFrom || (regions.length >= manyLines && cover >= fillingFrom / 4)) return true;
  const pixelsIn = (box: Box): number =>
    sum(
      survey.blots
        .near(box)
        .map((blot) => (holds(box, centreOf(blot), (blot.top + blot.bottom) / 2) ? blot.pixels : 0)),
    );
  const all = pixelsIn({ left: 0, top: 0, right: sheet.width, bottom: sheet.height });
  return plainShareOf(pixels) >= plainFrom && sum(boxes.map(pixelsIn)) >= all / 2;
}

function plainShareOf({ data }: Pixels): number {
  const counts = new Uint32Array(16 ** 3);
  // A prime, so that the samples do not keep to a few columns.
  const step = 3 * 37;
  for (let i = 0; i < data.length; i += step) {
    const colour =
      (((data[i] as number) >> 4) << 8) | ((data[i + 1] as number) & 0xf0) | ((data[i + 2] as number) >> 4);
    counts[colour] = (counts[colour] as number) + 1;
  }
  return sum([...counts.sort().slice(-plainColours)]) / Math.ceil(data.length / step);
}
