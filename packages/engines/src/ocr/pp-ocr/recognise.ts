import type { Pixels } from "@mediabus/media/image/pixels";
import { type PacedWorkspace, unlessWrappedUp } from "../../pacing.ts";
import { cutOut } from "../cut-out.ts";
import type { Line, Region } from "../region.ts";
import { runRecogniser } from "./networks.ts";
import { spell } from "./spell.ts";

const lineHeight = 48;
/** The recogniser takes a step for every 8 pixels. */
const widthStep = 8;
const maxLineWidth = 6400;
const linesAtOnce = 4;

/** Reads each region as a line, drawn `stretch` times as wide as it is. One that there is no time for has no text. */
export async function recognise(
  regions: readonly Region[],
  pixels: Pixels,
  workspace: PacedWorkspace,
  stretch = 1,
): Promise<Line[]> {
  // Each line is as wide as it needs to be. Padding lines to one width would double the work.
  const widthOf = ({ width, height }: Region): number =>
    Math.min(Math.max(Math.ceil((stretch * lineHeight * width) / height / widthStep), 2) * widthStep, maxLineWidth);
  const batches = Map.groupBy(regions, (_, index) => Math.floor(index / linesAtOnce)).values();
  const readings = await Promise.all(
    batches.map(async (batch) => {
      const lines = (): Pixels[] => batch.map((region) => cutOut(pixels, region, widthOf(region), lineHeight));
      return (await unlessWrappedUp(runRecogniser(lines, workspace), workspace)) ?? batch.map(() => []);
    }),
  );
  return readings.flat().map((steps, index) => {
    const region = regions[index] as Region;
    return { region, ...spell(steps, region.width / region.height / steps.length) };
  });
}
