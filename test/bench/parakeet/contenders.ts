// Each runtime of Parakeet, from 16 kHz sound to text, with its model loaded.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { ensureParakeetModel } from "@mediabus/engines/speech/setup/parakeet-model";
import { run } from "@mediabus/toolchain/run";
import { nativeProgram } from "../../support/native.ts";
import { convert, shortClips } from "../speech/clips.ts";
import { ensureOnnxRuntime } from "./onnx-runtime.ts";
import { ensureStock } from "./stock.ts";

export const threads = Math.min(2, availableParallelism());
export const model = await ensureParakeetModel(console.error);
export const ownProgram = (name: string) =>
  nativeProgram(join(import.meta.dirname, `${name}.cpp`), ["speech/native/parakeet"]);

/** Every third clip, by name, played no part in tuning. */
export const clips = await Array.fromAsync(
  shortClips.filter(({ language }) => !["zh", "ja"].includes(language)).sort((a, b) => (a.path < b.path ? -1 : 1)),
  async (clip, index) => {
    const as = (format: string) =>
      convert(["-i", clip.path, "-ac", "1", "-ar", "16000", "-f", format], `${basename(clip.path)}.${format}`);
    return { ...clip, floats: await as("f32le"), wav: await as("wav"), isHeldOut: index % 3 === 2 };
  },
);
export type Clip = (typeof clips)[number];

export interface Run {
  texts: string[];
  seconds: number;
  mebibytes?: number;
}

/** A program that answers each line with a line. */
function start(program: string, args: string[], env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask(line: string): Promise<string> {
      child.stdin.write(`${line}\n`);
      const { done, value } = await answers.next();
      if (done) throw new Error(`${program} ended.`);
      return value;
    },
    peakMebibytes: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024,
    [Symbol.dispose]: () => void child.stdin.end(),
  };
}

/** It warms up on the longest clip. */
async function timeLoaded(server: ReturnType<typeof start>, some: Clip[]): Promise<Run> {
  using loaded = server;
  await loaded.ask(some.reduce((a, b) => (a.seconds > b.seconds ? a : b)).floats);
  const startedAt = performance.now();
  const texts = await Array.fromAsync(some, ({ floats }) => loaded.ask(floats));
  return { texts, seconds: (performance.now() - startedAt) / 1000, mebibytes: loaded.peakMebibytes() };
}

/** Its threads wait as the engine's do. */
export async function startOurs(path = "") {
  return start(await ownProgram("transcribe"), [model, `${threads}`], { MEDIABUS_CPU: path, GOMP_SPINCOUNT: "3000" });
}

export function wordsOf(answer: string) {
  const words = answer.split("\t").slice(0, -1);
  return words
    .map((word) => word.split(" "))
    .map(([text, , , confidence]) => ({ text, confidence: Number(confidence) }));
}

export const textOf = (answer: string) =>
  wordsOf(answer)
    .map(({ text }) => text)
    .join(" ");

export const ours = (path?: string) => async (some: Clip[]) => {
  const result = await timeLoaded(await startOurs(path), some);
  return { ...result, texts: result.texts.map(textOf) };
};

export async function onnxRuntime(some: Clip[]) {
  const { python, serve } = await ensureOnnxRuntime();
  return timeLoaded(start(python, [...serve, `${threads}`]), some);
}

/** One run takes every clip. The time to load is that of a run on a tenth of a second, and is taken off. */
export async function stock(some: Clip[]): Promise<Run> {
  const { program, model } = await ensureStock();
  const timed = async (paths: string[]) => {
    const startedAt = performance.now();
    const output = await run(program, [
      "-m",
      model,
      "-t",
      `${threads}`,
      "-np",
      ...paths.flatMap((path) => ["-f", path]),
    ]);
    return { texts: output.split("\n").slice(0, -1), seconds: (performance.now() - startedAt) / 1000 };
  };
  const moment = await convert(["-i", some[0].wav, "-t", "0.1"], "moment.wav");
  const { texts, seconds } = await timed(some.map(({ wav }) => wav));
  return { texts, seconds: seconds - (await timed([moment])).seconds };
}
