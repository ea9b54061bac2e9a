import { existsSync } from "node:fs";
import type { LocalFile } from "@mediabus/core/files";
import type { Ocr, OcrLine } from "@mediabus/core/reading";
import { inspectImage } from "@mediabus/media/image/inspect";
import { decodePixels, type Pixels } from "@mediabus/media/image/pixels";
import type { Workspace } from "@mediabus/media/workspace";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { printProgress } from "@mediabus/toolchain/progress";
import { warmNetworks } from "./ocr/networks.ts";
import { readWithPpOcr } from "./ocr/pp-ocr.ts";
import { inReadingOrder } from "./ocr/reading-order.ts";
import { boundsOf, type Line } from "./ocr/region.ts";
import { readOtherScripts } from "./ocr/scripts.ts";
import { readWithTesseract } from "./ocr/tesseract-alone.ts";

export interface TextReading {
  ocr: Ocr;
  /** Names the model, if it could not be had. */
  notices: string[];
  /** Tells of text that was seen and could not be read. */
  warnings: string[];
}

/** A 12 MP photo keeps nearly all its detail, and a scrolling screenshot all of it. */
const maxShortSide = 2560;
const maxPixels = 48e6;
const leastConfidence = { "pp-ocr": 0.6, tesseract: 0.2 };

const withoutPpOcr =
  "PP-OCRv6 (PaddlePaddle/PP-OCRv6_small_det_onnx and _rec_onnx) could not be had, so Tesseract read the text, less accurately.";

/** All the text in a picture, in reading order. A picture with none gives no lines. */
export async function readText(file: LocalFile, given: Workspace): Promise<TextReading> {
  const workspace = await withOcrTools(given);
  const engine = hasPpOcr(workspace) ? "pp-ocr" : "tesseract";
  if (engine === "pp-ocr") warmNetworks(workspace);
  const picture = await inspectImage(file, workspace);
  const { width, height } = picture;
  const scale = Math.min(1, maxShortSide / Math.min(width, height), Math.sqrt(maxPixels / (width * height)));
  const pixels = await decodePixels(picture, scale, workspace);

  const found =
    engine === "pp-ocr"
      ? await readOtherScripts(await readWithPpOcr(pixels, workspace), pixels, workspace)
      : await readWithTesseract(pixels, workspace);
  const isRead = ({ text, confidence }: Line): boolean => text !== "" && confidence >= leastConfidence[engine];
  const read = found.filter(isRead);
  const rows = read.some(isEvidentlyText) ? inReadingOrder(read) : [];
  // One such line may be a railing or a barcode.
  const unread = found.filter((line) => !isRead(line) && line.region.width > 6 * line.region.height).length;
  return {
    ocr: {
      engine,
      text: rows.map((row) => row.map(({ text }) => text).join(" ")).join("\n"),
      lines: rows.flat().map((line) => toOcrLine(line, pixels, scale)),
    },
    notices: engine === "pp-ocr" ? [] : [withoutPpOcr],
    warnings: unread > 1 ? [`${unread} lines of text could not be read: they are blurred, or in another script.`] : [],
  };
}

/** A window or a wheel can pass for one character, so a picture needs more than that to count as having text. */
function isEvidentlyText({ text, confidence }: Line): boolean {
  return confidence >= 0.8 && (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= 2;
}

function toOcrLine({ text, confidence, region }: Line, { width, height }: Pixels, scale: number): OcrLine {
  const bounds = boundsOf(region);
  const within = (value: number, limit: number): number => Math.round(Math.min(Math.max(value, 0), limit) / scale);
  const [left, top] = [within(bounds.left, width), within(bounds.top, height)];
  const box = [left, top, within(bounds.right, width) - left, within(bounds.bottom, height) - top];
  return { text, confidence: Number(confidence.toFixed(3)), box };
}

function hasPpOcr({ tools }: Workspace): boolean {
  return [tools.ocrModelsPath, tools.onnxRuntimePath].every((path) => path && existsSync(path));
}

/** Few documents have a scanned page, so OCR is installed when one is met. Tools outside the cache are not ours to add to. */
export async function withOcrTools(workspace: Workspace): Promise<Workspace> {
  const { tesseractPath = "", ocrModelsPath } = workspace.tools;
  const isOurs = ocrModelsPath?.startsWith(cacheDirectory()) ?? true;
  if (!isOurs || (hasPpOcr(workspace) && existsSync(tesseractPath))) return workspace;
  const { tools, install } = (await import("./setup/ocr-toolset.ts")).ocrToolset();
  await install(printProgress);
  const paths = Object.fromEntries(Object.entries(tools).map(([name, { path }]) => [name, path]));
  return { ...workspace, tools: { ...paths, ...workspace.tools } };
}
