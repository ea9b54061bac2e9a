import type { Pixels } from "@mediabus/media/image/pixels";
import { boundsOf, grown, heightOf, widthOf } from "../../layout/geometry.ts";
import type { Box } from "../../layout/page.ts";
import type { PacedWorkspace } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { inkLinesOf } from "../ink/lines.ts";
import { boundsOf as boundsOfRegion, type Region, regionOf, scaled } from "../region.ts";
import type { Scan } from "../scan.ts";
import { type Likelihoods, regionsIn } from "./blobs.ts";
import { runDetector } from "./networks.ts";

type Span = Record<"start" | "keptFrom" | "keptTo" | "end", number>;

/** The first look sees a photo's shorter side in this many pixels, and a page's in no more than that many. */
const [photoEdge, maxPageEdge] = [640, 1600];
/** It sees the ink of a page's small print this high. */
const inkHeight = 13;
const leastPageLines = 10;
/** Lines lower than this, as the detector sees them, begin to run together or be missed. */
const leastLineHeight = 11;
const maxScale = 2;
const maxPixels = 32e6;
/** The detector's memory grows with what it sees at once. */
const [tileWidth, tileHeight] = [1280, 768];
const overlap = 32;
const sideStep = 32;

/** Finds the lines of text. A look at a small copy does for most pictures, and small print gets a closer one. */
export async function detectLines(pixels: Pixels, scan: Scan, workspace: PacedWorkspace): Promise<Region[]> {
  const closest = Math.min(maxScale, Math.sqrt(maxPixels / (pixels.width * pixels.height)));
  const { part, scale: first } = firstLookAt(pixels, scan);
  const inPicture = (region: Region): Region => ({ ...region, x: region.x + part.left, y: region.y + part.top });
  for (let scale = Math.min(first, 1, closest); ; scale = Math.min(2 * scale, closest)) {
    const regions = regionsIn(await likelihoodsIn(part, scale, pixels, workspace));
    const small = regions.filter(({ height }) => height < leastLineHeight).length;
    const mayHideText = regions.length === 0 ? scale < 0.4 : small > regions.length / 5;
    if (!mayHideText || scale * 1.3 > closest) return regions.map((region) => inPicture(scaled(region, 1 / scale)));
  }
}

/** A page's ink tells how small its print is, and where its bare margins end. */
function firstLookAt({ width, height }: Pixels, scan: Scan): { part: Box; scale: number } {
  const heights = inkLinesOf(scan)
    .flatMap(({ isEvident, region }) => (isEvident ? region.height : []))
    .sort((a, b) => a - b);
  const edge = Math.min(width, height);
  if (heights.length < leastPageLines)
    return { part: { left: 0, top: 0, right: width, bottom: height }, scale: photoEdge / edge };
  const { blots, usual } = scan.survey;
  const marks = blots
    .near({ top: 0, bottom: scan.sheet.height })
    .filter((blot) => Math.max(widthOf(blot), heightOf(blot)) > 0.6 * usual);
  const { left, top, right, bottom } = boundsOfRegion(scan.sheet.trace(regionOf(grown(boundsOf(marks), 2 * usual))));
  return {
    part: {
      left: Math.max(left, 0),
      top: Math.max(top, 0),
      right: Math.min(right, width),
      bottom: Math.min(bottom, height),
    },
    scale: Math.min(inkHeight / (heights[Math.floor(heights.length / 5)] as number), maxPageEdge / edge),
  };
}

/** Tiles overlap, and only their middles are kept, so a line that crosses a seam stays one line. */
async function likelihoodsIn(
  part: Box,
  scale: number,
  pixels: Pixels,
  workspace: PacedWorkspace,
): Promise<Likelihoods> {
  const sideOf = (length: number): number => Math.ceil((length * scale) / sideStep) * sideStep;
  const [width, height] = [sideOf(widthOf(part)), sideOf(heightOf(part))];
  const data = new Uint8Array(width * height);
  const look = async (rows: Span, columns: Span): Promise<void> => {
    const [left, top] = [part.left * scale + columns.start, part.top * scale + rows.start];
    const [wide, high] = [columns.end - columns.start, rows.end - rows.start];
    const tile = scaled(regionOf({ left, top, right: left + wide, bottom: top + high }), 1 / scale);
    const seen = await runDetector(() => cutOut(pixels, tile, wide, high), workspace);
    for (let row = rows.keptFrom; row < rows.keptTo; row++) {
      const offset = (row - rows.start) * wide - columns.start;
      data.set(seen.subarray(offset + columns.keptFrom, offset + columns.keptTo), row * width + columns.keptFrom);
    }
  };
  // An even count keeps both processes at work.
  const rowCount = height < tileHeight / 2 ? 1 : 2 * Math.ceil(height / tileHeight / 2);
  await Promise.all(
    spans(height, rowCount).flatMap((rows) =>
      spans(width, Math.ceil(width / tileWidth)).map((columns) => look(rows, columns)),
    ),
  );
  return { width, height, data };
}

function spans(length: number, count: number): Span[] {
  const step = Math.ceil(length / count / sideStep) * sideStep;
  return Array.from({ length: Math.ceil(length / step) }, (_, index) => ({
    start: Math.max(index * step - overlap, 0),
    keptFrom: index * step,
    keptTo: Math.min((index + 1) * step, length),
    end: Math.min((index + 1) * step + overlap, length),
  }));
}
