// It sets a variable for a moment, so it needs its own process.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Group } from "@mediabus/engines/speakers/group";
import { printsOf } from "@mediabus/engines/speakers/voice-prints";
import { toolPaths } from "@mediabus/runtime/tools";
import { readCheckpoint } from "@mediabus/toolchain/torch-checkpoint";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { parseConfig } from "../support/config.ts";
import { generate } from "../support/fixtures.ts";
import { speakerTools } from "../support/speakers.ts";
import { spoken } from "../support/speech.ts";
import { understandFiles } from "../support/understand.ts";

const tools = { ...(await toolPaths()), ...(await speakerTools()) };
const [, meeting] = spoken("meeting");

async function read(path: string, audio = {}, own = {}) {
  const { config } = parseConfig(JSON.stringify({ tools: { media: { audio: { speakers: true, ...audio } } } }));
  return (await understandFiles({ paths: [path], config, tools: { ...tools, ...own } })).attachments[0];
}

const turnsOf = ({ text }) => text.match(/(?<=^Speaker )\d+/gm).join("");

test("a voice print is PyTorch's", async () => {
  const path = await generate("man.wav", [...spoken("man"), "-ar", "16000", "-bitexact"]);
  const [print] = await printsOf({ wav: { path, bytes: statSync(path).size } }, [{ start: 0, end: 3 }], { tools });
  const reference = readFileSync(join(meeting, "../man-print.txt"), "utf8").split(" ").map(Number);
  expect(reference.reduce((cosine, value, index) => cosine + value * print[index], 0)).toBeGreaterThan(0.99);
});

test("three people are counted, and a short yes is one of them", async () => {
  const result = await read(meeting);
  expect([turnsOf(result), result.partial]).toEqual(["121321", undefined]);
  expect(result.text).toMatch(/^Speaker 1: Shall we start.*\nSpeaker 2: The roof.*\nSpeaker 1: Yes/);
});

test("as a call in parts, they keep their numbers", async () => {
  const call = await generate("call.wav", ["-stream_loop", "1", "-i", meeting, "-ar", "8000", "-c:a", "pcm_mulaw"]);
  const result = await read(call, { maxSeconds: 12 });
  expect(result.attempts.length).toBeGreaterThan(2);
  expect(turnsOf(result)).toBe("12132121321");
});

test("speakerCount is obeyed", async () => {
  expect(new Set(turnsOf(await read(meeting, { speakerCount: 2 }))).size).toBe(2);
});

test("one person stays one through a change of language", async () => {
  expect(turnsOf(await read(spoken("bilingual")[1]))).toBe("1");
});

test("two sentences are no two people, however often each is repeated", () => {
  const repeated = (...print: number[]) => Group.of(Array(20).fill(Group.ofWindow(Float32Array.from(print), 1)));
  expect(repeated(1, 0).comparedWith(repeated(0.6, 0.8)).areTwo).toBe(false);
  expect(repeated(1, 0).comparedWith(repeated(0.28, 0.96)).areTwo).toBe(true);
});

test("each channel's voices are told apart", async () => {
  const late = "[1]adelay=20000[late];[0]apad=whole_dur=25[early];[early][late]join";
  const result = await read(
    await generate("channels.wav", ["-i", meeting, ...spoken("german"), "-filter_complex", late]),
  );
  expect(turnsOf(result)).toBe("1213214");
});

test("without the model the transcript comes, with a loss", async () => {
  const result = await read(meeting, {}, { speakerModelPath: "/missing" });
  expect(result).toMatchObject({ text: expect.stringMatching(/^Shall we/), losses: [{ code: "unknownSpeakers" }] });
  expect(result.warnings[0]).toContain("MEDIABUS_MODELS_DIR");
});

test.for([
  ["has a step that we do not follow", "}Vw\n.", /builds no plain data/],
  ["holds something other than tensors", "}(X\x01\0\0\0wcbuiltins\nprint\n)Ru.", /w is not a tensor/],
])("a checkpoint that %s is refused", ([, pickle, why]) => {
  const file = zipSync({ "archive/data.pkl": Buffer.from(pickle, "latin1") }, { level: 0 });
  expect(() => readCheckpoint(Buffer.from(file))).toThrow(why);
});
