import type { Pixels } from "@mediabus/media/image/pixels";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import { type Line, type Region, upsideDown } from "../region.ts";
import { sum } from "../statistics.ts";
import { detectLines } from "./detect.ts";
import { runRecogniser } from "./networks.ts";

const lineHeight = 48;
/** The recogniser takes a step for every 8 pixels. */
const widthStep = 8;
const maxLineWidth = 6400;
const linesAtOnce = 4;
const sureFrom = 0.9;

/** Every line that PP-OCR finds, also those that it cannot read or has no time for. */
export async function readWithPpOcr(pixels: Pixels, workspace: PacedWorkspace): Promise<Line[]> {
  const lines = await recognise(await detectLines(pixels, workspace), pixels, workspace);
  const doubtful = lines.filter(
    ({ confidence, region }) => confidence < sureFrom && region.width > 1.5 * region.height,
  );
  const regions = (some: Line[]): Region[] => some.map(({ region }) => upsideDown(region));
  const sample = doubtful.toSorted((a, b) => b.region.width - a.region.width).slice(0, 3);
  const flipped = await recognise(regions(sample), pixels, workspace);
  if (!flipped.some((line, index) => readsBetter(line, sample[index]))) return lines;

  // A page that is upside down has lines, such as "906", that read well either way.
  const others = await recognise(regions(lines), pixels, workspace);
  const isPageFlipped = sum(others.map(worth)) > sum(lines.map(worth));
  const [usual, unusual] = isPageFlipped ? [others, lines] : [lines, others];
  return usual.map((line, index) => {
    const other = unusual[index];
    return other && readsBetter(other, line) ? other : line;
  });
}

function readsBetter(line: Line, than: Line | undefined): boolean {
  return line.confidence >= sureFrom && line.text.length > 2 && line.confidence > (than?.confidence ?? 0) + 0.08;
}

function worth({ text, confidence }: Line): number {
  return text.length * confidence ** 4;
}

async function recognise(regions: Region[], pixels: Pixels, workspace: PacedWorkspace): Promise<Line[]> {
  const batches = Map.groupBy(regions, (_, index) => Math.floor(index / linesAtOnce)).values();
  const readings = await Promise.all(
    batches.map(async (batch) => {
      const lines = (): Pixels[] => batch.map((region) => cutOut(pixels, region, widthOf(region), lineHeight));
      return (await unlessWrappedUp(runRecogniser(lines, workspace), workspace)) ?? batch.map(() => undefined);
    }),
  );
  const texts = readings.flat();
  return regions.map((region, index) => ({ region, text: "", confidence: 0, ...texts[index] }));
}

/** Each line is as wide as it needs to be. Padding lines to one width would double the work. */
function widthOf({ width, height }: Region): number {
  return Math.min(Math.max(Math.ceil((lineHeight * width) / height / widthStep), 2) * widthStep, maxLineWidth);
}
