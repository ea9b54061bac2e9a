import type { Pixels } from "@mediabus/media/image/pixels";
import type { PacedWorkspace } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { type Region, regionOf, scaled } from "../region.ts";
import { type Likelihoods, regionsIn } from "./blobs.ts";
import { runDetector } from "./networks.ts";

type Span = Record<"start" | "keptFrom" | "keptTo" | "end", number>;

/** The first look sees a picture's shorter side in this many pixels. */
const firstEdge = 640;
/** Lines lower than this, as the detector sees them, begin to run together or be missed. */
const leastLineHeight = 12;
const maxScale = 2;
const maxPixels = 32e6;
/** The detector's memory grows with what it sees at once. */
const [tileWidth, tileHeight] = [1280, 896];
const overlap = 64;
const sideStep = 32;

/** Finds the lines of text. A quick look at a small copy does for most pictures, and small print gets a closer one. */
export async function detectLines(pixels: Pixels, workspace: PacedWorkspace): Promise<Region[]> {
  const closest = Math.min(maxScale, Math.sqrt(maxPixels / (pixels.width * pixels.height)));
  let scale = Math.min(firstEdge / Math.min(pixels.width, pixels.height), 1, closest);
  for (;;) {
    const regions = regionsIn(await likelihoodsAt(scale, pixels, workspace));
    const small = regions.filter(({ height }) => height < leastLineHeight).length;
    const mayHideText = regions.length === 0 ? scale < 0.4 : small > regions.length / 5;
    if (!mayHideText || scale * 1.3 > closest) return regions.map((region) => scaled(region, 1 / scale));
    scale = Math.min(2 * scale, closest);
  }
}

/** Tiles overlap, and only their middles are kept, so a line that crosses a seam stays one line. */
async function likelihoodsAt(scale: number, pixels: Pixels, workspace: PacedWorkspace): Promise<Likelihoods> {
  const sideOf = (length: number): number => Math.ceil((length * scale) / sideStep) * sideStep;
  const [width, height] = [sideOf(pixels.width), sideOf(pixels.height)];
  const data = new Uint8Array(width * height);
  const look = async (rows: Span, columns: Span): Promise<void> => {
    const tile = regionOf({ left: columns.start, right: columns.end, top: rows.start, bottom: rows.end });
    const seen = await runDetector(() => cutOut(pixels, scaled(tile, 1 / scale), tile.width, tile.height), workspace);
    for (let row = rows.keptFrom; row < rows.keptTo; row++) {
      const offset = (row - rows.start) * tile.width - columns.start;
      data.set(seen.subarray(offset + columns.keptFrom, offset + columns.keptTo), row * width + columns.keptFrom);
    }
  };
  await Promise.all(
    spans(height, tileHeight).flatMap((rows) => spans(width, tileWidth).map((columns) => look(rows, columns))),
  );
  return { width, height, data };
}

function spans(length: number, tileEdge: number): Span[] {
  const count = Math.ceil(length / tileEdge);
  const step = Math.ceil(length / count / sideStep) * sideStep;
  return Array.from({ length: Math.ceil(length / step) }, (_, index) => ({
    start: Math.max(index * step - overlap, 0),
    keptFrom: index * step,
    keptTo: Math.min((index + 1) * step, length),
    end: Math.min((index + 1) * step + overlap, length),
  }));
}
