import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import type { Reading } from "@mediabus/core/reading";
import { stockProgram } from "@mediabus/engines/speech/setup/programs";
import { ensureTools } from "@mediabus/runtime/tools";
import { expect, onTestFinished, test } from "vitest";
import { entryFor, readerWith, readThrough } from "../support/vendor-reader.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const tools = await ensureTools({ needs: ["ffmpeg", "speech"], progress() {} });
const serverPath = await stockProgram("server").ensure(() => {});
const german = join(import.meta.dirname, "../fixtures/speech/german.ogg");
/** A short window and no beam keep the stock programs quick. */
const thrifty = ["--threads", "1", "--audio-ctx", "512", "--beam-size", "1"];

function expectGerman(outcome: unknown) {
  expect(outcome).toMatchObject({ text: expect.stringMatching(/guten morgen.*nach hause/is), language: "de" });
  expect((outcome as Reading).segments.at(-1).end).toBeGreaterThan(2);
}

async function startWhisperServer() {
  const placeholder = await startVendorServer();
  await placeholder.stop();
  const { url } = placeholder;
  const address = ["--host", "127.0.0.1", "--port", new URL(url).port, "--inference-path", "/v1/audio/transcriptions"];
  const args = [
    "--model",
    tools.whisperModelPath,
    "--language",
    "auto",
    "--no-language-probabilities",
    ...thrifty,
    ...address,
  ];
  const server = spawn(serverPath, args, { stdio: "ignore" });
  await once(server, "spawn");
  onTestFinished(() => void server.kill("SIGKILL"));
  await expect.poll(async () => (await fetch(`${url}/health`)).ok, { timeout: 30_000 }).toBe(true);
  return `${url}/v1`;
}

test("our OpenAI adapter has whisper-server transcribe a voice note in a format that it first refuses", async () => {
  const baseUrl = await startWhisperServer();
  const entry = entryFor("audio", { provider: "openai", model: "whisper-1", baseUrl, language: "de-DE" });
  expectGerman(await readThrough(entry, german));
});

test("the stock whisper-cli is detected, and keeps the spoken language", async () => {
  const setup = { env: { PATH: dirname(tools.whisperCliPath) }, tools };
  const [{ command, args }] = (await readerWith(setup).environment()).clis;
  expectGerman(await readThrough(entryFor("audio", { command, args: [...thrifty, ...args] }), german, setup));
});
