import { existsSync } from "node:fs";
import type { LocalFile } from "@mediabus/core/files";
import type { Loss } from "@mediabus/core/loss";
import type { Code, Ocr, OcrLine } from "@mediabus/core/reading";
import type { Pixels } from "@mediabus/media/image/pixels";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { printProgress } from "@mediabus/toolchain/progress";
import {
  outOfTime,
  type PacedWorkspace,
  stoppingAtWrapUp,
  uncounted,
  unlessWrappedUp,
  untilAborted,
} from "../pacing.ts";
import { linesOfCodes, readCodes } from "./codes.ts";
import { type Decoded, decode } from "./decode.ts";
import { readWithPpOcr } from "./pp-ocr/read.ts";
import { inReadingOrder } from "./reading-order.ts";
import { boundsOf, boxIn, type Line } from "./region.ts";
import { scriptsBeyondPpOcr } from "./tesseract/languages.ts";
import { readWithTesseract } from "./tesseract/read.ts";
import { readOtherScripts } from "./tesseract/scripts.ts";

export interface TextReading {
  ocr: Ocr;
  codes: Code[];
  /** Names the model, if it could not be had. */
  notices: string[];
  /** Text that was seen and could not be read. */
  losses: Loss[];
}

/** Like a `TextReading`, with each row's lines still together. */
export interface Rows extends Omit<TextReading, "ocr" | "codes"> {
  engine: string;
  rows: OcrLine[][];
}

const leastConfidence = { "pp-ocr": 0.6, tesseract: 0.2 };

const withoutPpOcr =
  "PP-OCRv6 (PaddlePaddle/PP-OCRv6_small_det_onnx and _rec_onnx) could not be had, so Tesseract read the text, less accurately.";

/** All the text in a picture, in reading order. A picture with none gives no lines. */
export async function readText(file: LocalFile, workspace: PacedWorkspace): Promise<TextReading> {
  return readPixels(await decode(file, workspace), workspace);
}

export async function readPixels(decoded: Decoded, workspace: PacedWorkspace): Promise<TextReading> {
  const { engine, rows, notices, losses } = await readRows(decoded, workspace);
  const { codes, losses: unreadCodes } = await readCodes(decoded.pixels, decoded.scale);
  const text = [textOf(rows), linesOfCodes(codes)].filter(Boolean).join("\n\n");
  return { ocr: { engine, text, lines: rows.flat() }, codes, notices, losses: [...losses, ...unreadCodes] };
}

export function textOf(rows: readonly OcrLine[][]): string {
  return rows.map((row) => row.map(({ text }) => text).join(" ")).join("\n");
}

/** When it is time to wrap up, it gives the lines that it has. */
export async function readRows({ pixels, scale, isUpright = false }: Decoded, given: PacedWorkspace): Promise<Rows> {
  const workspace = await withOcrTools(stoppingAtWrapUp(given));
  const engine = hasPpOcr(workspace) ? "pp-ocr" : "tesseract";
  const reading =
    engine === "pp-ocr"
      ? readWithPpOcr(pixels, workspace).then((lines) => readOtherScripts(lines, scriptsBeyondPpOcr, pixels, workspace))
      : readWithTesseract(pixels, isUpright, workspace);
  const found = (await unlessWrappedUp(reading, workspace)) ?? [];
  const isRead = ({ text, confidence }: Line): boolean => text !== "" && confidence >= leastConfidence[engine];
  const read = found.filter(isRead);
  const rows = read.some(isEvidentlyText) ? inReadingOrder(read) : [];
  const isCut = workspace.pace?.wrapUp.aborted;
  return {
    engine,
    rows: rows.map((row) => row.map((line) => toOcrLine(line, pixels, scale))),
    notices: engine === "pp-ocr" ? [] : [withoutPpOcr],
    losses: isCut
      ? [outOfTime("unreadText", "Some of the text was not read")]
      : lossesOf(found.filter((line) => !isRead(line))),
  };
}

function lossesOf(unread: readonly Line[]): Loss[] {
  const { length } = unread.filter(({ region }) => region.width > 6 * region.height);
  const message = `${length} lines of text could not be read: they are blurred, or in another script.`;
  // One such line may be a railing or a barcode.
  return length > 1 ? [{ code: "unreadText", message }] : [];
}

/** A window or a wheel can pass for one character, so a picture needs more than that to count as having text. */
function isEvidentlyText({ text, confidence }: Line): boolean {
  return confidence >= 0.8 && (text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) >= 2;
}

function toOcrLine({ text, confidence, region }: Line, pixels: Pixels, scale: number): OcrLine {
  return { text, confidence: Number(confidence.toFixed(3)), box: boxIn(pixels, boundsOf(region), scale) };
}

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
