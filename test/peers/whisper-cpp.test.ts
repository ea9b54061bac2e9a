import { dirname, join } from "node:path";
import type { Reading } from "@mediabus/core/reading";
import { ensureTools } from "@mediabus/runtime/tools";
import { expect, test } from "vitest";
import { entryFor, readerWith, readThrough } from "../support/vendor-reader.ts";
import { startWhisperServer } from "../support/whisper-server.ts";

const tools = await ensureTools({ needs: ["ffmpeg", "whisper-cli"], progress() {} });
const german = join(import.meta.dirname, "../fixtures/speech/german.ogg");
/** A short window and no beam keep the stock programs quick. */
const thrifty = ["--threads", "1", "--audio-ctx", "512", "--beam-size", "1"];

function expectGerman(outcome: unknown) {
  expect(outcome).toMatchObject({ text: expect.stringMatching(/guten morgen.*nach hause/is), language: "de" });
  expect((outcome as Reading).segments.at(-1).end).toBeGreaterThan(2);
}

test("our OpenAI adapter has whisper-server transcribe a voice note in a format that it first refuses", async () => {
  using server = await startWhisperServer(tools.whisperModelPath, thrifty);
  const baseUrl = `${server.url}/v1`;
  const entry = entryFor("audio", { provider: "openai", model: "whisper-1", baseUrl, language: "de-DE" });
  expectGerman(await readThrough(entry, german));
});

test("the stock whisper-cli is detected, and keeps the spoken language", async () => {
  const setup = { env: { PATH: dirname(tools.whisperCliPath) }, tools };
  const [{ command, args }] = (await readerWith(setup).environment()).clis;
  expectGerman(await readThrough(entryFor("audio", { command, args: [...thrifty, ...args] }), german, setup));
});

test("an entry with no args runs the stock whisper-cli that comes with us, on our model", async () => {
  const entry = entryFor("audio", { command: "whisper-cli", language: "de" });
  expect(entry).toMatchObject({ type: "cli", label: "whisper-cli" });
  expectGerman(await readThrough(entry, german, { tools }));
});
