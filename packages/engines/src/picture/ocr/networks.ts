import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serialize } from "node:v8";
import type { Pixels } from "@mediabus/media/image/pixels";
import type { Workspace } from "@mediabus/media/workspace";
import * as z from "zod";
import { type Command, Resident } from "../resident.ts";
import { threads } from "../threads.ts";
import type { Text } from "./region.ts";
import { spell } from "./spell.ts";

const Answer = z.array(z.array(z.tuple([z.number(), z.number()])));

const resident = new Resident("PP-OCR");
const alphabets = new Map<string, string[]>();

function commandOf({ tools }: Workspace): Command {
  const { ocrHostPath = "", onnxRuntimePath = "", ocrModelsPath = "" } = tools;
  const args = [ocrHostPath, onnxRuntimePath, ocrModelsPath, String(threads())];
  // ONNX Runtime would otherwise report its use to Microsoft.
  return { program: process.execPath, args, env: { ORT_DISABLE_TELEMETRY: "1" } };
}

/** How likely each pixel is to be text, from 0 to 255. Both sides of the page are multiples of 32. */
export async function runDetector(page: Pixels, workspace: Workspace): Promise<Uint8Array> {
  return Buffer.from(await resident.ask(commandOf(workspace), [serialize({ page })], workspace.signal), "base64");
}

/** Reads lines that are 48 pixels high. */
export async function runRecogniser(lines: Pixels[], workspace: Workspace): Promise<Text[]> {
  const alphabet = await alphabetIn(workspace.tools.ocrModelsPath ?? "");
  const answer = await resident.ask(commandOf(workspace), [serialize({ lines })], workspace.signal);
  return Answer.parse(JSON.parse(answer)).map((steps) =>
    spell(steps.map(([index, probability]) => ({ character: alphabet[index] ?? "", probability }))),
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
