import { createReadStream, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@mediabus/toolchain/run";
import OpenAI, { toFile } from "openai";
import { afterAll, describe, expect, test } from "vitest";
import { englishNote } from "../support/cli.ts";
import { fixture, generate, moving } from "../support/fixtures.ts";
import { pythonWith } from "../support/python.ts";
import { startServe } from "../support/serve.ts";
import { needShared } from "../support/shared.ts";
import { speakerModelsFolder } from "../support/speakers.ts";
import { spoken } from "../support/speech.ts";
import { openApi } from "../support/vendor-specs.ts";
import { callerOf, fileAt, refusal } from "./caller.ts";

const cwd = mkdtempSync(join(tmpdir(), "mediabus-test-"));
const server = await startServe({
  cwd,
  env: { MEDIABUS_MODELS_DIR: await speakerModelsFolder() },
  flags: ["--max-bytes", "25000000"],
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

const baseURL = `${server.url}/v1`;
const openai = new OpenAI({ baseURL, apiKey: "unused", maxRetries: 0 });
const transcribe = (fields = {}, path = englishNote) =>
  openai.audio.transcriptions.create({ file: createReadStream(path), model: "whisper-1", ...fields });
const caller = callerOf(server.url);

const sentence = /^The weather is lovely today.*market\.$/;
const cue = (mark: string) =>
  new RegExp(`00:00:00\\${mark}\\d{3} --> 00:00:0\\d\\${mark}\\d{3}\nThe weather is lovely`);

function expectTimed({ text, language, duration, words, segments }) {
  expect([text, language]).toEqual([expect.stringMatching(sentence), "english"]);
  expect(words.map(({ word }) => word).join(" ")).toBe(text);
  expect(segments.map((segment) => segment.text).join(" ")).toBe(text);
  const times = [0, ...words.flatMap(({ start, end }) => [start, end]), duration];
  expect(times).toEqual(times.toSorted((a, b) => a - b));
  expect(words.at(-1).end).toBeGreaterThan(2.5);
}

function expectStreamed(events) {
  expect(events.at(-1)).toMatchObject({ type: "transcript.text.done", text: expect.stringMatching(sentence) });
  expect(events.map(({ delta = "" }) => delta).join("")).toBe(events.at(-1).text);
}

describe("OpenAI's SDK for Node", () => {
  test("gets each format", async () => {
    expect((await transcribe()).text).toMatch(sentence);
    expect(`${await transcribe({ response_format: "text" })}`.trim()).toMatch(sentence);
    expect(await transcribe({ response_format: "srt" })).toMatch(new RegExp(`^1\n${cue(",").source}`));
    expect(await transcribe({ response_format: "vtt" })).toMatch(new RegExp(`^WEBVTT\n\n${cue(".").source}`));
    expectTimed(await transcribe({ response_format: "verbose_json", timestamp_granularities: ["word", "segment"] }));
    expectStreamed(await Array.fromAsync(await transcribe({ stream: true })));
    expect((await openai.models.list()).data.map(({ id }) => id)).toEqual(["mediabus", "parakeet"]);
  });

  test("gets the language, a model by its id, and takes many keywords", async () => {
    const keywords = Array.from({ length: 200 }, (_, index) => `term${index}`);
    expect((await transcribe({ keywords })).languages).toEqual([{ code: "en" }]);
    for (const id of ["parakeet", "whisper-1"]) expect((await openai.models.retrieve(id)).id).toBe(id);
    await expect(openai.models.retrieve("openai/other")).rejects.toBeInstanceOf(OpenAI.NotFoundError);
  });

  test("gets turns, with the names of those whom it has samples of", async () => {
    const sample = readFileSync(await generate("man.wav", ["-stream_loop", "1", ...spoken("man"), "-ar", "48000"]));
    const known = {
      known_speaker_names: ["chair"],
      known_speaker_references: [`data:audio/wav;base64,${sample.toString("base64")}`],
    };
    const { segments } = await transcribe({ response_format: "diarized_json", ...known }, spoken("meeting")[1]);
    expect(segments.map(({ speaker }) => speaker)).toEqual(["chair", "A", "chair", "B", "A", "chair"]);
  });

  test("gets the start of a long recording while the rest is being read", async () => {
    const long = await generate("long.flac", ["-stream_loop", "12", ...spoken("meeting"), "-ar", "16000"]);
    const { data: stream, response } = await transcribe({ stream: true }, long).withResponse();
    const message = await caller.ok("GET", `/v1/messages/${response.headers.get("mediabus-message-id")}`);
    const events = await Array.fromAsync(stream);
    expect(message.state).toBe("running");
    expect(events.map(({ delta = "" }) => delta).join("")).toBe(events.at(-1).text);
    expect(events.at(-1).text.match(/budget/g)).toHaveLength(13);
  });

  test("gets a translation", async () => {
    const { text } = await openai.audio.translations.create({
      file: createReadStream(spoken("german")[1]),
      model: "whisper-1",
    });
    expect(text).toMatch(/good morning.*day.*home/is);
  });

  test("gets an empty text for silence, in each format", async () => {
    const silence = await fixture("silence.ogg");
    expect(await transcribe({}, silence)).toMatchObject({ text: "" });
    expect(await transcribe({ response_format: "verbose_json" }, silence)).toMatchObject({ text: "", segments: [] });
    for (const response_format of ["text", "srt"])
      expect((await transcribe({ response_format }, silence)) ?? "").toBe("");
  });

  test("gets what is said in a video", async () => {
    const video = await generate("talk.mp4", [...moving(4), ...spoken("english")]);
    expect((await transcribe({}, video)).text).toMatch(sentence);
  });

  test("sees from a header that a transcript is partial", async () => {
    const whole = readFileSync(await generate("english.flac", spoken("english")));
    const cut = await transcribe({ file: await toFile(whole.subarray(0, whole.length * 0.6)) }).withResponse();
    expect(cut.data.text).toMatch(/^The weather/);
    expect(cut.response.headers.get("mediabus-partial")).toBe("true");
    expect(cut.response.headers.get("mediabus-warning")).toMatch(/\w+ \w+/);
    const id = cut.response.headers.get("mediabus-message-id");
    const subtitles = await caller.request("GET", `/v1/messages/${id}/attachments/0/subtitles`);
    expect(subtitles.headers.get("mediabus-partial")).toBe("true");
    expect((await transcribe().asResponse()).headers.has("mediabus-partial")).toBe(false);
  });

  test.each([
    ["a picture", async () => fileAt(await fixture("photo.jpg"), "note.mp3"), "unsupported"],
    ["a video with no sound", async () => fileAt(await fixture("mute-video.mp4")), "unsupported"],
    ["an empty file", async () => new File([], "note.ogg"), "tooSmall"],
    [
      "a recording's first bytes",
      async () => new File([readFileSync(englishNote).subarray(0, 60)], "a"),
      expect.any(String),
    ],
  ])("throws BadRequestError for %s", async (_, file, code) => {
    const error = await transcribe({ file: await file() }).catch((error) => error);
    expect(error).toBeInstanceOf(OpenAI.BadRequestError);
    expect(error).toMatchObject({ code, type: "invalid_request_error" });
  });
});

test("OpenAI's SDK for Python gets each format, and our refusals", { timeout: 300_000 }, async () => {
  const python = await pythonWith("openai", "3.76.1");
  const env = { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: "unused" };
  const got = JSON.parse(await run(python, [join(import.meta.dirname, "openai-sdk.py"), englishNote], { env }));
  for (const text of [got.json, got.text.trim()]) expect(text).toMatch(sentence);
  expect(got).toMatchObject({ srt: expect.stringMatching(cue(",")), vtt: expect.stringMatching(cue(".")) });
  expectTimed(got.verbose);
  expectStreamed(got.events);
  expect(got).toMatchObject({
    models: ["mediabus", "parakeet"],
    noSound: ["BadRequestError", "unsupported"],
    tooLarge: ["APIStatusError", "tooLarge"],
  });
});

test.each([
  [{ response_format: "docx" }, /response_format/],
  [{ language: "jp" }, /language/],
  [{ "timestamp_granularities[]": "letter" }, /timestamp_granularities/],
])("%o is refused by name", async (fields, message) => {
  expect(await caller.transcribe(fields)).toMatchObject(refusal(400, "badRequest", message));
});

test("answers fit OpenAI's description of its API, and each field of its request is taken", async (context) => {
  needShared(context);
  const { spec, faults } = openApi("openai.openapi.json");
  const file = await fileAt(englishNote);
  const answer = (fields) => caller.transcribe({ file, model: "whisper-1", ...fields });
  const every = {
    ...{ language: "en", "languages[]": "en", "keywords[]": "market", prompt: "A forecast.", temperature: "0.2" },
    ...{ "include[]": "logprobs", "timestamp_granularities[]": ["word", "segment"], chunking_strategy: "auto" },
    ...{ "known_speaker_names[]": "agent", "known_speaker_references[]": "data:audio/wav;base64,AAAA" },
    ...{ response_format: "verbose_json", stream: "false" },
  };
  const named = ["file", "model", ...Object.keys(every).map((name) => name.replace("[]", ""))];
  expect(named.sort()).toEqual(Object.keys(spec.components.schemas.CreateTranscriptionRequest.properties).sort());

  expect(faults("CreateTranscriptionResponseVerboseJson", (await answer(every)).body)).toEqual([]);
  expect(faults("CreateTranscriptionResponseJson", (await answer({})).body)).toEqual([]);
  const { body: diarized } = await answer({ response_format: "diarized_json" });
  expect(faults("CreateTranscriptionResponseDiarizedJson", diarized)).toEqual([]);
  expect(faults("ErrorResponse", (await answer({ response_format: "docx" })).body)).toEqual([]);
  const events = [...(await answer({ stream: "true" })).text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) =>
    JSON.parse(data),
  );
  expect(faults("TranscriptTextDeltaEvent", events[0])).toEqual([]);
  expect(faults("TranscriptTextDoneEvent", events.at(-1))).toEqual([]);
});
