import { centreOf, countOf, heightOf, widthOf } from "../../layout/geometry.ts";
import type { Box } from "../../layout/page.ts";
import { type Region, regionOf } from "../region.ts";
import type { Scan } from "../scan.ts";
import { median } from "../statistics.ts";
import type { Chain } from "./chains.ts";
import type { Edges } from "./edges.ts";

/** A line of print as its ink shows it, in the picture's pixels. */
export interface InkLine {
  /** With a margin, as a detector gives it. */
  region: Region;
  /** Its shapes alone show that it is print. */
  isEvident: boolean;
}

/** Of the barest row of pixels just above or below a line, the share that may be edges. Leaves and gravel have more. */
const maxClutter = 0.1;

export function inkLinesOf({ sheet, survey: { chains, edges, usual } }: Scan): InkLine[] {
  const usualContrast = median(
    chains.flatMap(({ letters }) => (letters.length > 2 ? letters.map(({ contrast }) => contrast) : [])),
  );
  return chains.flatMap((chain): InkLine | [] => {
    const { letters, band } = chain;
    const height = band.bottom - band.top;
    const barestOf = (rowAt: (out: number) => number): number =>
      Math.min(
        ...Array.from({ length: Math.ceil(height / 4) }, (_, out) =>
          edgeShare(edges, { ...chain, top: rowAt(out), bottom: rowAt(out) + 1 }),
        ),
      );
    const clutters = [barestOf((out) => chain.top - 1 - out), barestOf((out) => chain.bottom + out)];
    if (height < Math.max(5, Math.min(0.45 * usual, 10)) || Math.min(...clutters) > maxClutter) return [];
    // The corner of a bubble or a stain, on a page of strong print.
    if (letters.length < 3 && letters.every(({ contrast }) => contrast < 0.3 * usualContrast)) return [];
    const angle = slopeOf(chain);
    const inkHeight = Math.max(heightOf(chain) - Math.abs(angle) * widthOf(chain), height);
    const region = sheet.trace({
      ...regionOf(chain),
      angle,
      width: widthOf(chain) + 0.4 * height,
      height: inkHeight + 0.2 * height,
    });
    return {
      region,
      isEvident: Math.max(...clutters) < maxClutter / 2 && letters.length > 1 && isRegular(chain, angle, edges),
    };
  });
}

/** Print is dense with edges, and most of its letters stand on one baseline. */
function isRegular(chain: Chain, angle: number, edges: Edges): boolean {
  const { letters, band } = chain;
  const height = band.bottom - band.top;
  const standing = countOf(
    letters,
    (letter) => Math.abs(letter.bottom - angle * (centreOf(letter) - centreOf(chain)) - band.bottom) < height / 6,
  );
  const strokes = edgeShare(edges, { ...chain, ...band }) * height;
  const isBarcode = letters.length > 8 && median(letters.map(widthOf)) < height / 5;
  return !isBarcode && widthOf(chain) > 1.5 * height && standing >= 0.6 * letters.length && strokes > 4;
}

/** By the median of slopes between letters that are half a line apart, which a few tails do not sway. */
function slopeOf({ letters, band }: Chain): number {
  if (letters.length < 8) return 0;
  const row = letters.toSorted((a, b) => a.left - b.left);
  const half = row.length >> 1;
  const slopes = row.slice(half).flatMap((letter, index) => {
    const first = row[index] as Box;
    const distance = centreOf(letter) - centreOf(first);
    const [down, grown] = [letter.bottom - first.bottom, heightOf(letter) - heightOf(first)];
    return distance > 2 * (band.bottom - band.top) && Math.abs(grown) <= heightOf(first) / 8
      ? (down - grown / 2) / distance
      : [];
  });
  return slopes.length >= 3 ? Math.atan(median(slopes)) : 0;
}

function edgeShare({ width, height, data }: Edges, box: Box): number {
  const [top, bottom] = [Math.max(Math.round(box.top), 0), Math.min(Math.round(box.bottom), height)];
  let count = 0;
  for (let y = top; y < bottom; y++) for (let x = box.left; x < box.right; x++) count += data[y * width + x] as number;
  return count / (widthOf(box) * Math.max(bottom - top, 1));
}
