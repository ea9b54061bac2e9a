import { once } from "node:events";
import { realpathSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname, join } from "node:path";
import { mediaFileOf } from "@mediabus/media/media-file";
import { installOnce } from "@mediabus/toolchain/install-once";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { generate, localFile, mediaTools } from "../../../../test/support/fixtures.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { speechTools, spoken } from "../../../../test/support/speech.ts";
import { entryFor } from "../../../../test/support/vendor-reader.ts";
import { readSpeech } from "./read.ts";
import { fetchOnFirstNeed } from "./setup/first-need.ts";
import { whisperModelPath } from "./setup/model.ts";

afterEach(() => void vi.unstubAllEnvs());

/** An empty cache, and a hub that refuses every request once `onRequest` is done. */
async function emptyCache(onRequest: () => unknown = () => {}) {
  const hub = createServer(async (_, response) => {
    await onRequest();
    response.writeHead(403).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => hub.close().closeAllConnections());
  await once(hub, "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(hub.address() as AddressInfo).port}`);
  vi.stubEnv("MEDIABUS_CACHE_DIR", scratchFolder());
  vi.stubEnv("MEDIABUS_MODELS_DIR", "");
  return { largerModelPath: whisperModelPath("small") };
}

async function read(name: string, tools: object, { language = undefined, signal = new AbortController().signal } = {}) {
  const source = mediaFileOf(await localFile(await generate("note.wav", [...spoken(name), "-t", "4"])), "audio");
  const workspace = { tools: { ...mediaTools, ...speechTools(), ...tools }, directory: scratchFolder(), signal };
  return readSpeech(entryFor("audio", { type: "engine", id: "speech", language }), { source, workspace });
}

test("without Parakeet, Whisper reads, and a notice says so", async () => {
  expect(await read("short", { parakeetModelPath: join(scratchFolder(), "absent") })).toMatchObject({
    text: expect.stringMatching(/yes,? please/i),
    model: "whisper-cli",
    notices: [expect.stringMatching(/^The Parakeet model is not installed, so Whisper base/)],
  });
});

test("Parakeet's languages fetch no other model", async () => {
  const onRequest = vi.fn();
  expect(await read("german", await emptyCache(onRequest))).not.toHaveProperty("notices");
  expect(onRequest).not.toHaveBeenCalled();
});

test("a larger model that cannot be had costs no text, though the attempt's time runs out meanwhile", async () => {
  const attempt = new AbortController();
  const tools = await emptyCache(() => attempt.abort());
  expect(await read("persian", tools, { language: "fa", signal: attempt.signal })).toMatchObject({
    language: "fa",
    notices: [expect.stringMatching(/^The Whisper small model could not be fetched, so Whisper base/)],
  });
});

test("a larger model that arrives after the attempt's time reads the recording again", async () => {
  const attempt = new AbortController();
  const tools = await emptyCache();
  const { largerModelPath: path } = tools;
  // Another set-up has the download in hand, and ends it once ours is waiting.
  const printed = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => printed.mockRestore());
  const install = async ({ directory }) => {
    await vi.waitFor(() => expect(String(printed.mock.calls)).toContain("Waiting for another setup"), 50_000);
    attempt.abort();
    symlinkSync(realpathSync(speechTools().largerModelPath), join(directory, basename(path)));
  };
  const other = installOnce({ name: basename(dirname(path)), title: "small", install }, () => {});

  const reading = await read("persian", tools, { language: "fa", signal: attempt.signal });
  await other;
  expect(reading).toEqual(await read("persian", {}, { language: "fa" }));
});

test("only the start of a slow download is waited for", async () => {
  const end = Promise.withResolvers<void>();
  const { largerModelPath } = await emptyCache(() => end.promise);
  expect(await fetchOnFirstNeed("small", largerModelPath, 10)).toBe("is still being fetched");
  expect(await fetchOnFirstNeed("small", largerModelPath)).toBe("is still being fetched");
  end.resolve();
  await expect.poll(() => fetchOnFirstNeed("small", largerModelPath)).toBe("could not be fetched");
});
