import { join } from "node:path";
import type { Entry, ProviderEntry } from "@mediabus/core/chain/entry";
import type { Kind } from "@mediabus/core/kind";
import { vendors } from "@mediabus/providers/vendors";
import { expect, type TestContext, test } from "vitest";
import { fixture, generate, marked, synthetic } from "../support/fixtures.ts";
import { sampleOf } from "../support/vendor-call.ts";
import { entryFor, readThrough } from "../support/vendor-reader.ts";

// Each test makes a real, billed call with the vendor's default model. It is skipped unless that vendor's key is set.

const { env } = process;
const redAndBlue = /red.*blue|blue.*red/is;
const still = [...marked("640x480"), "-t", "3", "-pix_fmt", "yuv420p"];

const samples = {
  image: { file: () => fixture("photo.png"), words: redAndBlue },
  audio: { file: async () => join(import.meta.dirname, "../fixtures/speech/german.ogg"), words: /guten morgen/i },
  video: { file: () => generate("marked.mp4", still), words: redAndBlue },
  document: { file: () => sampleOf("document"), words: /Invoice 4711/ },
};

async function expectWords(entry: Entry, file: () => Promise<string>, words: RegExp, skip: TestContext["skip"]) {
  skip(entry.unusable !== undefined, entry.unusable?.message);
  expect(await readThrough(entry, await file(), { keys: env, env })).toMatchObject({
    text: expect.stringMatching(words),
  });
}

const defaults = vendors.flatMap(({ id, models }) => Object.keys(models).map((kind) => [id, kind as Kind] as const));

test.for(defaults)("%s reads %s", { timeout: 150_000 }, async ([provider, kind], { skip }) => {
  const { file, words } = samples[kind];
  const entry = entryFor(kind, { provider }, env) as ProviderEntry;
  // Credentials that a machine merely has are no consent to be billed.
  skip(!entry.keyName && !env.MEDIABUS_LIVE_AWS, "Set MEDIABUS_LIVE_AWS=1 to use your AWS credentials.");
  await expectWords(entry, file, words, skip);
});

test.for([
  ["openai", "whisper-1", "words"],
  ["openai", "gpt-4o-transcribe-diarize", "speaker"],
  ["groq", undefined, "words"],
  ["deepgram", undefined, "words"],
  ["deepgram", undefined, "speaker"],
  ["mistral", "voxtral-mini-2602", "words"],
  ["mistral", undefined, "speaker"],
  ["elevenlabs", undefined, "words"],
  ["elevenlabs", undefined, "speaker"],
] as const)("%s (%s) gives a segment its %s", { timeout: 150_000 }, async ([provider, model, field], { skip }) => {
  const entry = entryFor("audio", { provider, model, [field === "words" ? "words" : "speakers"]: true }, env);
  skip(entry.unusable !== undefined, entry.unusable?.message);
  expect(await readThrough(entry, await samples.audio.file(), { keys: env, env })).toHaveProperty([
    "segments",
    0,
    field,
  ]);
});

test("openai reads an image through the Responses API", { timeout: 300_000 }, async ({ skip }) => {
  const entry = entryFor("image", { provider: "openai", model: "gpt-5.5-pro", timeoutSeconds: 240 }, env);
  await expectWords(entry, samples.image.file, redAndBlue, skip);
});

test("google reads a video through the Files API", { timeout: 300_000 }, async ({ skip }) => {
  const grainy = synthetic("color=blue:s=640x480:d=5,drawbox=w=iw/2:h=ih/2:c=red:t=fill,noise=alls=20:allf=t");
  const large = () => generate("large.mp4", [...grainy, "-preset", "ultrafast", "-b:v", "32M", "-minrate", "32M"]);
  await expectWords(entryFor("video", { provider: "google", timeoutSeconds: 240 }, env), large, redAndBlue, skip);
});

test("openrouter reads an image through pi-ai", { timeout: 150_000 }, async ({ skip }) => {
  const entry = entryFor("image", { provider: "openrouter", model: "~anthropic/claude-haiku-latest" }, env);
  await expectWords(entry, samples.image.file, redAndBlue, skip);
});
