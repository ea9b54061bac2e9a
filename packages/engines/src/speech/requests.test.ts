import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toolVariable } from "@mediabus/core/tools";
import { expect, test } from "vitest";
import { generate } from "../../../../test/support/fixtures.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";

const [engine, model] = ["speechEnginePath", "whisperModelPath"].map((name) => process.env[toolVariable(name)]);
const short = join(import.meta.dirname, "../../../../test/fixtures/speech/short.ogg");
const plain = ["-ac", "1", "-ar", "16000", "-bitexact", "-map_metadata", "-1"];
const wav = readFileSync(await generate("short.wav", ["-i", short, ...plain]));

function ask(...requests: string[][]) {
  const input = requests.flat().map((field) => `${field}\0`);
  const { stdout } = spawnSync(engine, [model, "1"], { input: input.join(""), encoding: "utf8" });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ error, isLast }) => error || isLast);
}

/** A request for the fixture, with one number in its header changed. */
function withNumber(offset: number, value: number): string[] {
  const path = join(scratchFolder(), "changed.wav");
  const bytes = Buffer.from(wav);
  bytes.writeUInt32LE(value, offset);
  writeFileSync(path, bytes);
  return [path, "", "", ""];
}

test("a header that does not fit its file is refused", () => {
  const [noRiff, floats, hugeFormat] = [withNumber(0, 0), withNumber(20, 0x1_0003), withNumber(16, 0xffff_fff0)];
  expect(ask(noRiff, floats, hugeFormat, withNumber(40, wav.length))).toEqual([
    ...Array(3).fill({ error: "the recording is not a 16 kHz mono 16-bit WAV" }),
    { error: "the recording is shorter than its header says" },
  ]);
});

test("what follows the stated sound is not taken for sound", () => {
  expect(ask(withNumber(40, 640))).toMatchObject([{ passages: [] }]);
});

test("an overlong field is refused, and the next request is answered", () => {
  const [path] = withNumber(40, 640);
  const long = "a".repeat(100_000);
  expect(ask([long, "", "", ""], [path, long, "", ""], [path, "", "", long], [path, "", "", ""])).toMatchObject([
    ...Array(3).fill({ error: "a field of the request is longer than 8192 bytes" }),
    { passages: [] },
  ]);
});

test.each(["0", "many", "100000"])("%s is refused as a number of threads", (threads) => {
  const { status, stderr } = spawnSync(engine, [model, threads], { input: "", encoding: "utf8" });
  expect([status, stderr]).toEqual([1, "THREADS must be from 1 to 64\n"]);
});
