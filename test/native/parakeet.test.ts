import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { ensureParakeetModel } from "@mediabus/engines/speech/setup/parakeet-model";
import { beforeAll, expect, test } from "vitest";
import { unitsOf } from "../support/error-rate.ts";
import { generate } from "../support/fixtures.ts";
import { nativeProgram, sanitized } from "../support/native.ts";
import { scratchFolder } from "../support/scratch-folder.ts";

const said = "the weather is lovely today so we will walk to the market";

let program: string;
let model: string;
let speech: Uint8Array;
beforeAll(async () => {
  program = await nativeProgram(
    join(import.meta.dirname, "../bench/parakeet/transcribe.cpp"),
    ["speech/native/parakeet"],
    sanitized,
  );
  model = await ensureParakeetModel(console.error);
  speech = await samplesOf("../fixtures/speech/english.ogg");
}, 600_000);

async function samplesOf(file: string) {
  const args = ["-i", join(import.meta.dirname, file), "-ac", "1", "-ar", "16000", "-f", "f32le"];
  return readFileSync(await generate("samples.f32", args));
}

function saved(bytes: Uint8Array) {
  const path = join(scratchFolder(), "bytes");
  writeFileSync(path, bytes);
  return path;
}

/** One process takes the sounds in turn. */
function transcribe(sounds: Uint8Array[], { prompt = "", threads = 1, path = "" } = {}) {
  const input = sounds.map((sound) => `${saved(sound)}\t${prompt}\n`).join("");
  const output = execFileSync(program, [model, `${threads}`], {
    input,
    env: { MEDIABUS_CPU: path, GOMP_SPINCOUNT: "3000" },
    encoding: "utf8",
  });
  const parse = ([text, ...numbers]: string[]) => {
    const [start, end, confidence] = numbers.map(Number);
    return { text, start, end, confidence };
  };
  const lines = output.split("\n").slice(0, -1);
  return lines.map((line) =>
    line
      .split("\t")
      .slice(0, -1)
      .map((word) => parse(word.split(" "))),
  );
}

const textOf = (words: { text: string }[]) => words.map(({ text }) => text).join(" ");
const plain = (words: { text: string }[]) => unitsOf(textOf(words), "en").join(" ");
const silence = (seconds: number) => new Uint8Array(4 * Math.round(16_000 * seconds));

test("words come in order, at the time that they are said", () => {
  const [words, later] = transcribe([speech, Buffer.concat([silence(1), speech])]);
  expect([plain(words), plain(later)]).toEqual([said, said]);
  const times = words.flatMap(({ start, end }) => [start, end]);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  expect(times.at(-1)).toBeLessThanOrEqual(speech.length / 64_000 + 0.001);
  const drifts = words.map(({ start }, index) => Math.abs(later[index].start - start - 1)).sort((a, b) => a - b);
  expect(drifts[words.length / 2]).toBeLessThan(0.1);
  // The first word after a silence comes early.
  expect(drifts.at(-1)).toBeLessThan(0.5);
});

test("the result depends on neither the threads, the path nor what was heard before", () => {
  const [first] = transcribe([speech]);
  const longer = Buffer.concat([speech, silence(11 - speech.length / 64_000)]);
  expect(transcribe([longer, speech], { threads: 3, path: "portable" })[1]).toEqual(first);
}, 300_000);

test("next to no sound gives no words", () => {
  expect(transcribe([0, 0.001, 0.019, 0.02, 0.09, 2].map(silence))).toEqual([[], [], [], [], [], []]);
});

test("a prompt of any length spells what is said, and adds nothing that is not", async () => {
  const note = await samplesOf("../../packages/cli/sample/voice-note.ogg");
  const prompt = `${"some other words. ".repeat(500)}${"x".repeat(5_000)} «Umbrella», Kubernetes, Anna, Wendy, 東京`;
  const unprompted = textOf(transcribe([note])[0]);
  expect(unprompted).toContain("umbrella");
  expect(textOf(transcribe([note], { prompt })[0])).toBe(unprompted.replace("umbrella", "Umbrella"));
});

test("a file that is not the whole model is refused", async () => {
  await using file = await open(model);
  const { buffer: start } = await file.read({ buffer: Buffer.alloc(1_000_000) });
  const load = (path: string) => spawnSync(program, [path, "1"], { encoding: "utf8" }).stderr;
  expect(load(saved(start))).toContain("cut short");
  expect(load(saved(start.subarray(0, 128)))).toContain("it has no vocabulary");
  expect(load(saved(speech))).toContain("another kind of file");
  expect(load(join(scratchFolder(), "missing"))).toContain("No such file");
});
