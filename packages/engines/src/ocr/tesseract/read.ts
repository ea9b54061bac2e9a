import type { Pixels } from "@mediabus/media/image/pixels";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { type Grey, inkOf, toGrey } from "../grey.ts";
import { boundsOf, type Line, placedIn, type Region, regionOf, scaled, whole } from "../region.ts";
import { highest, median, sum } from "../statistics.ts";
import { allScripts } from "./languages.ts";
import { confidenceOf, runTesseract, type Word } from "./run.ts";
import { readOtherScripts } from "./scripts.ts";
import { slopeOf } from "./skew.ts";

/** The picture's shorter side is brought towards this range, where most print has a size that Tesseract reads well. */
const [leastEdge, mostEdge] = [1600, 2000];
const maxPixels = 32e6;
const previewPixels = 0.5e6;
/** Tesseract takes no side over 32,767 pixels. */
const bandHeight = 8000;
const sureFrom = 0.7;

/** Reads a picture without PP-OCR. Tesseract needs level text, so each way up is tried until one reads well. */
export async function readWithTesseract(
  pixels: Pixels,
  isUpright: boolean,
  workspace: PacedWorkspace,
): Promise<Line[]> {
  const scale = Math.min(Math.sqrt(previewPixels / (pixels.width * pixels.height)), 1);
  const preview = inkIn(pixels, whole(pixels), scale);
  const [level, steep] = [slopeOf(preview, 0), slopeOf(preview, Math.PI / 2)];
  const tries: Line[][] = [];
  for (const angle of isUpright ? [level] : [level, steep, steep + Math.PI, level + Math.PI]) {
    const latin = await unlessWrappedUp(readAt(angle, pixels, workspace), workspace);
    if (!latin) break;
    // The search for other scripts tries both ways up by itself.
    const lines = tries.length < 2 ? await readOtherScripts(latin, allScripts, pixels, workspace) : latin;
    if (readsWell(lines)) return lines;
    tries.push(lines);
  }
  // Tesseract finds letters in any texture, but hardly ever a word that it is sure of.
  const best = highest(tries.filter(hasWords), (lines) => sum(sureLines(lines).map(({ text }) => text.length)));
  return best?.filter(({ confidence }) => confidence >= sureFrom - 0.1) ?? [];
}

function sureLines(lines: Line[]): Line[] {
  return lines.filter(({ text, confidence }) => confidence >= 0.8 && /[\p{L}\p{M}\p{N}]{3}/u.test(text));
}

/** Worn print is doubtful on the whole, but has a few clear lines. */
function readsWell(lines: Line[]): boolean {
  const clear = sureLines(lines).filter(({ text }) => /\p{L}{5}/u.test(text));
  return clear.length >= 3 || (hasWords(lines) && confidenceOf(lines) >= sureFrom);
}

function hasWords(lines: Line[]): boolean {
  return sureLines(lines).length > 0;
}

async function readAt(angle: number, pixels: Pixels, workspace: PacedWorkspace): Promise<Line[]> {
  const { left, top, right, bottom } = boundsOf({ ...whole(pixels), angle });
  const page = { ...whole(pixels), width: right - left, height: bottom - top, angle };
  const edge = Math.min(pixels.width, pixels.height);
  const wanted = Math.min(Math.max(edge, leastEdge), mostEdge) / edge;
  const scale = Math.min(wanted, 2, Math.sqrt(maxPixels / (page.width * page.height)), 32_000 / page.width);
  const bands = cutIntoBands(inkIn(pixels, page, scale));
  const readings = await runTesseract(bands, { languages: "eng", mode: "block" }, workspace);
  return readings.flatMap(({ words }, band) =>
    linesOf(words).map(({ region, ...line }) => ({
      ...line,
      region: placedIn(page, scaled({ ...region, y: region.y + (bands[band]?.top ?? 0) }, 1 / scale)),
    })),
  );
}

function inkIn(pixels: Pixels, region: Region, scale: number): Grey {
  const [width, height] = [Math.ceil(region.width * scale), Math.ceil(region.height * scale)];
  const radius = Math.ceil((Math.min(pixels.width, pixels.height) * scale) / 24);
  return inkOf(toGrey(cutOut(pixels, region, width, height)), Math.max(radius, 32));
}

/** Cuts at the emptiest row near each limit, which is between two lines. */
function cutIntoBands({ width, height, data }: Grey): (Grey & { top: number })[] {
  const lightness = (row: number): number => data.subarray(row * width, (row + 1) * width).reduce((a, b) => a + b, 0);
  const bands = [];
  for (let top = 0; top < height; ) {
    const limit = top + bandHeight;
    const end =
      limit >= height
        ? height
        : (highest(
            Array.from({ length: 300 }, (_, up) => limit - up),
            lightness,
          ) ?? limit);
    bands.push({ top, width, height: end - top, data: data.subarray(top * width, end * width) });
    top = end;
  }
  return bands;
}

/** Tesseract's rows run across the whole page, so they are parted where columns leave a gap. */
function linesOf(words: Word[]): Line[] {
  return [...Map.groupBy(words, ({ row }) => row).values()].flatMap((row) => {
    const gap = 1.5 * median(row.map(({ top, bottom }) => bottom - top));
    const starts = row.flatMap(({ left }, index) => (left - (row[index - 1]?.right ?? -Infinity) > gap ? [index] : []));
    return starts.map((start, index) => lineOf(row.slice(start, starts[index + 1])));
  });
}

function lineOf(words: Word[]): Line {
  const region = regionOf({
    left: Math.min(...words.map(({ left }) => left)),
    top: Math.min(...words.map(({ top }) => top)),
    right: Math.max(...words.map(({ right }) => right)),
    bottom: Math.max(...words.map(({ bottom }) => bottom)),
  });
  const margin = region.height * 0.4;
  const confidence = confidenceOf(words);
  return {
    text: words.map(({ text }) => text).join(" "),
    confidence,
    region: { ...region, width: region.width + margin, height: region.height + margin },
    seemsForeign: confidence < 0.8 && region.width > 2 * region.height,
  };
}
