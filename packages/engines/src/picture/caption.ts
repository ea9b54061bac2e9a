import { existsSync } from "node:fs";
import type { FrameSheet } from "@mediabus/core/frame-sheet";
import type { Pixels } from "@mediabus/media/image/pixels";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { printProgress } from "@mediabus/toolchain/progress";
import { Resident } from "../native/resident.ts";
import type { Command } from "../native/supervisor.ts";
import { kernelEnvironment } from "../native/threads.ts";
import { isBlank } from "../ocr/blank.ts";
import { cutOut } from "../ocr/cut-out.ts";
import { whole } from "../ocr/region.ts";
import { type PacedWorkspace, uncounted, unlessWrappedUp, untilAborted } from "../pacing.ts";
import { framesOn } from "./sheet.ts";
import { withoutReadText } from "./without-read-text.ts";

/** The model sees every picture as a square of this many pixels a side. */
const captionEdge = 512;
/** Squeezed further, a long screenshot is only stripes, so its top stands for it. */
const maxTallness = 2.5;

/** SmolVLM's chat template, token by token. */
const prompt = [
  ...["<|im_start|>", "User", ":", "<fake_token_around_image>", "<global-img>", "<image>", "<fake_token_around_image>"],
  ..."Describe this image in one short sentence".split(/(?= )/),
  ...[".", "<end_of_utterance>", "\n", "Ass", "istant", ":"],
];

export const blankCaption = "A blank picture.";
/** A reader would otherwise take a caption for as sure as the print beside it. */
const guessOpening = "A small model's guess at what it shows: ";

const resident = new Resident("The captioner");

export const withoutCaptioner =
  "SmolVLM (HuggingFaceTB/SmolVLM-500M-Instruct) could not be had, so there is no caption.";

export function hasCaptioner({ tools }: PacedWorkspace): boolean {
  return [tools.captionerPath, tools.captionModelPath].every((path) => path && existsSync(path));
}

/** Behind a vendor it is seldom needed, so set-up leaves it for then. Tools outside the cache are not ours to add to. */
export async function installCaptioner(workspace: PacedWorkspace): Promise<void> {
  const { captionerPath = "", captionModelPath } = workspace.tools;
  if (hasCaptioner(workspace) || !captionModelPath?.startsWith(cacheDirectory())) return;
  const { captionToolset, installCaptionModel } = await import("./setup/caption-toolset.ts");
  const install = existsSync(captionerPath) ? installCaptionModel : captionToolset().install;
  await uncounted(untilAborted(install(printProgress), workspace.signal), workspace);
}

/** One sentence on what a picture shows. */
export async function captionOf(pixels: Pixels, workspace: PacedWorkspace): Promise<string> {
  const top = whole({ width: pixels.width, height: Math.min(pixels.height, maxTallness * pixels.width) });
  return asGuess(await describe(cutOut(pixels, top, captionEdge, captionEdge), workspace));
}

/** The model would describe a contact sheet as a collage, so it is shown the first, middle and last frame by themselves. */
export async function captionOfFrames(pixels: Pixels, sheet: FrameSheet, workspace: PacedWorkspace): Promise<string> {
  const frames = framesOn(sheet, pixels);
  const chosen = new Set([frames[0], frames[frames.length >> 1], frames.at(-1)].flatMap((frame) => frame ?? []));
  const scenes: string[] = [];
  for (const frame of chosen) {
    const seen = cutOut(pixels, frame, captionEdge, captionEdge);
    // The sheet's seams blur into a frame's margin.
    const middle = cutOut(
      pixels,
      { ...frame, width: 0.94 * frame.width, height: 0.94 * frame.height },
      captionEdge,
      captionEdge,
    );
    const scene = isBlank(middle) ? blankCaption : await unlessWrappedUp(describe(seen, workspace), workspace);
    if (scene && !scenes.some((earlier) => isAlike(earlier, scene))) scenes.push(scene);
  }
  const opening = sheet.of === "video" ? "A video" : "An animation";
  const caption = scenes.map((scene, index) => `${index === 0 ? opening : "Later"}: ${scene}`).join(" ");
  return scenes.every((scene) => scene === blankCaption) ? caption : asGuess(caption);
}

const asGuess = (caption: string): string => caption && guessOpening + caption;

function isAlike(a: string, b: string): boolean {
  const [first, second] = [new Set(a.match(/\w{4,}/g)), new Set(b.match(/\w{4,}/g))];
  return first.intersection(second).size >= 0.6 * Math.min(first.size, second.size);
}

async function describe({ data }: Pixels, workspace: PacedWorkspace): Promise<string> {
  return withoutReadText(await resident.ask(commandOf(workspace), [data], workspace));
}

function commandOf({ tools: { captionerPath = "", captionModelPath = "" } }: PacedWorkspace): Command {
  return { program: captionerPath, args: [captionModelPath, ...prompt], env: kernelEnvironment() };
}
