import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serialize } from "node:v8";
import type { Pixels } from "@mediabus/media/image/pixels";
import * as z from "zod";
import { Resident } from "../../native/resident.ts";
import { threads } from "../../native/threads.ts";
import { type PacedWorkspace, Turns } from "../../pacing.ts";
import type { Step } from "./spell.ts";

const Answer = z.array(z.array(z.tuple([z.number(), z.number(), z.number()])));

/** The networks are too small to share out well, so two processes with half the threads each are much the quicker. */
const idle = Array.from({ length: Math.min(threads(), 2) }, () => new Resident("PP-OCR"));
const threadsEach = Math.floor(threads() / idle.length);
const turns = new Turns(idle.length);
const alphabets = new Map<string, string[]>();

/** A request's pixels are made only when its turn comes, so waiting ones take no memory. */
function ask(request: () => object, workspace: PacedWorkspace): Promise<string> {
  const { ocrHostPath = "", onnxRuntimePath = "", ocrModelsPath = "" } = workspace.tools;
  const args = [ocrHostPath, onnxRuntimePath, ocrModelsPath, String(threadsEach)];
  // ONNX Runtime would otherwise report its use to Microsoft.
  const command = { program: process.execPath, args, env: { ORT_DISABLE_TELEMETRY: "1" } };
  return turns.take(async () => {
    const resident = idle.pop() as Resident;
    try {
      return await resident.ask(command, [serialize(request())], workspace);
    } finally {
      idle.push(resident);
    }
  }, workspace);
}

/** How likely each pixel is to be text, from 0 to 255. Both sides of the page are multiples of 32. */
export async function runDetector(page: () => Pixels, workspace: PacedWorkspace): Promise<Uint8Array> {
  return Buffer.from(await ask(() => ({ page: page() }), workspace), "base64");
}

/** Reads lines that are 48 pixels high. */
export async function runRecogniser(lines: () => Pixels[], workspace: PacedWorkspace): Promise<Step[][]> {
  const answer = await ask(() => ({ lines: lines() }), workspace);
  const alphabet = await alphabetIn(workspace.tools.ocrModelsPath ?? "");
  return Answer.parse(JSON.parse(answer)).map((steps) =>
    steps.map(([index, probability, space]) => ({ character: alphabet[index] ?? "", probability, space })),
  );
}

/** The model's first class is the gap between characters, and its last is the space. */
async function alphabetIn(folder: string): Promise<string[]> {
  const alphabet = alphabets.get(folder) ?? [
    "",
    ...(await readFile(join(folder, "characters.txt"), "utf8")).split("\n"),
    " ",
  ];
  alphabets.set(folder, alphabet);
  return alphabet;
}
