import { existsSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { Failure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import type { ProgramResult } from "@mediabus/media/run-program";
import { parseJson } from "../http/reply.ts";
import type { Dialect } from "./dialect.ts";
import { answerFileIn } from "./output-folder.ts";

export const maxOutputBytes = 8 * 1024 * 1024;

interface Run {
  label: string;
  dialect: Dialect;
  result: ProgramResult;
  /** The files of which it must have written one. */
  expected: string[];
  /** `{{OutputBase}}` and the entry's own `args`, which show where a program that we do not know writes. */
  outputBase: string;
  args: readonly string[];
}

/** What a program made of the media. Where it answers in a file, nothing that it prints counts. */
export async function answerOf({ label, dialect, result, expected, outputBase, args }: Run): Promise<Reading> {
  if (!result.ok) {
    const advice = result.exitCode === null && !result.signal ? " Install it, or give its full path." : "";
    throw new Failure("cliError", `${label} ${result.ending}.${advice}`);
  }
  const isKnown = dialect.answerFiles || dialect.readOutput;
  const path = isKnown ? expected.find(existsSync) : await answerFileIn(outputBase, args);
  if (path && existsSync(path)) return readAnswerFile(path, dialect);
  if (path) {
    const advice = "If it prints its answer, give it {{OutputDir}} for scratch files instead.";
    throw new Failure("empty", `${label} did not write ${basename(path)}. ${advice}`);
  }
  if (expected.length > 0) {
    throw new Failure("empty", `${label} did not write ${expected.map((path) => basename(path)).join(" or ")}.`);
  }
  const stdout = stripVTControlCharacters(textOf(result.stdout));
  return dialect.readOutput?.(stdout) ?? { text: stdout };
}

async function readAnswerFile(path: string, dialect: Dialect): Promise<Reading> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > maxOutputBytes) {
    throw new Failure("cliError", `${basename(path)} is not a file of at most ${maxOutputBytes} bytes.`);
  }
  const text = textOf(await readFile(path));
  if (!path.endsWith(".json")) return { text };
  const reading = dialect.readJson?.(parseJson(text));
  if (!reading) throw new Failure("cliError", `${basename(path)} holds no transcript. Ask for text output.`);
  return reading;
}

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
