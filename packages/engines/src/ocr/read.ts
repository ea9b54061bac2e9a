import { existsSync } from "node:fs";
import type { LocalFile } from "@mediabus/core/files";
import type { Loss } from "@mediabus/core/loss";
import type { Code, Ocr } from "@mediabus/core/reading";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { printProgress } from "@mediabus/toolchain/progress";
import { holds } from "../layout/geometry.ts";
import {
  outOfTime,
  type PacedWorkspace,
  stoppingAtWrapUp,
  uncounted,
  unlessWrappedUp,
  untilAborted,
} from "../pacing.ts";
import { isBlank } from "./blank.ts";
import { linesOfCodes, readCodes } from "./codes.ts";
import { type Decoded, decode } from "./decode.ts";
import { withDoubts } from "./doubts.ts";
import { toGrey } from "./grey.ts";
import { isMostlyPrint } from "./mostly-print.ts";
import { written } from "./page/write.ts";
import { readWithPpOcr } from "./pp-ocr/read.ts";
import { boundsOf, boxIn, type Region, regionOf } from "./region.ts";
import { Scanner } from "./scan.ts";
import { readWithTesseract } from "./tesseract/read.ts";

export interface TextReading {
  /** Its text is Markdown, and ends in a line for each code. */
  ocr: Ocr;
  codes: Code[];
  /** It has no other subject. */
  isMostlyPrint?: boolean;
  /** Names the model, if it could not be had. */
  notices: string[];
  /** Text that was seen and could not be read, or is doubted. */
  losses: Loss[];
}

const leastConfidence = { "pp-ocr": 0.6, tesseract: 0.35 };

const withoutPpOcr =
  "PP-OCRv6 (PaddlePaddle/PP-OCRv6_small_det_onnx and _rec_onnx) could not be had, so Tesseract read the text, less accurately.";

/** All the text in a picture, laid out. A picture with none gives no lines. */
export async function readText(file: LocalFile, workspace: PacedWorkspace): Promise<TextReading> {
  return readPixels(await decode(file, workspace), workspace);
}

/** When it is time to wrap up, it gives the lines that it has. */
export async function readPixels(decoded: Decoded, given: PacedWorkspace): Promise<TextReading> {
  const { pixels, scale, isUpright = false, layout } = decoded;
  if (isBlank(pixels))
    return { ocr: { engine: engineOf(given), text: "", lines: [] }, codes: [], notices: [], losses: [] };
  const workspace = await withOcrTools(stoppingAtWrapUp(given));
  const engine = engineOf(workspace);
  const scanner = new Scanner(toGrey(pixels));
  const { codes, places, losses: unreadCodes } = await readCodes(scanner.grey, scale);
  const isOpen = ({ x, y }: Region): boolean => !places.some((place) => holds(place, x, y));
  const reading =
    engine === "pp-ocr"
      ? readWithPpOcr(pixels, scanner, isOpen, workspace)
      : readWithTesseract(scanner, isOpen, isUpright, workspace);
  const isCut = (): boolean => workspace.pace?.wrapUp.aborted ?? false;
  const found = ((await unlessWrappedUp(reading, workspace)) ?? []).filter(({ text }) => text || !isCut());
  const { lines, losses } = withDoubts(found, leastConfidence[engine]);

  const regions = [...lines.map(({ region }) => region), ...places.map(regionOf)];
  const scan = regions.length > 0 ? scanner.scanFor(lines) : undefined;
  const page = scan ? written(lines, scan, pixels, layout) : { text: "", lines };
  return {
    ocr: {
      engine,
      text: [page.text, linesOfCodes(codes)].filter(Boolean).join("\n\n"),
      lines: page.lines
        .filter(({ text }) => text)
        .map(({ text, confidence, region }) => ({
          text,
          confidence: Number(confidence.toFixed(3)),
          box: boxIn(pixels, boundsOf(region), scale),
        })),
    },
    codes,
    isMostlyPrint: scan && isMostlyPrint(regions, scan, pixels),
    notices: engine === "pp-ocr" ? [] : [withoutPpOcr],
    losses: [...(isCut() ? [outOfTime("unreadText", "Some of the text was not read")] : []), ...losses, ...unreadCodes],
  };
}

const engineOf = (workspace: PacedWorkspace): keyof typeof leastConfidence =>
  hasPpOcr(workspace) ? "pp-ocr" : "tesseract";

function hasPpOcr({ tools }: PacedWorkspace): boolean {
  return [tools.ocrModelsPath, tools.onnxRuntimePath].every((path) => path && existsSync(path));
}

/** Few documents have a scanned page, so OCR is installed when one is met. Tools outside the cache are not ours to add to. */
export async function withOcrTools(workspace: PacedWorkspace): Promise<PacedWorkspace> {
  const { tesseractPath = "", ocrModelsPath } = workspace.tools;
  const isOurs = ocrModelsPath?.startsWith(cacheDirectory()) ?? true;
  if (!isOurs || (hasPpOcr(workspace) && existsSync(tesseractPath))) return workspace;
  const { installOcr } = await import("./setup/toolset.ts");
  await uncounted(untilAborted(installOcr(printProgress), workspace.signal), workspace);
  return workspace;
}
