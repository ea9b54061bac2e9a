import { realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { mediaFileOf } from "@mediabus/media/media-file";
import { installOnce } from "@mediabus/toolchain/install-once";
import { expect, onTestFinished, test, vi } from "vitest";
import { unitsOf } from "../../../../test/support/error-rate.ts";
import { generate, localFile, mediaTools } from "../../../../test/support/fixtures.ts";
import { testPace } from "../../../../test/support/pace.ts";
import { refusingHub } from "../../../../test/support/refusing-hub.ts";
import { scratchFolder } from "../../../../test/support/scratch-folder.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { speechTools, spoken } from "../../../../test/support/speech.ts";
import { entryFor, readThrough } from "../../../../test/support/vendor-reader.ts";
import { readSpeech } from "./read.ts";
import { fetchOnFirstNeed } from "./setup/first-need.ts";
import { whisperModelPath } from "./setup/model.ts";

/** An empty cache, and a hub that refuses every request once `onRequest` is done. */
async function emptyCache(onRequest: () => unknown = () => {}) {
  await refusingHub(onRequest, scratchFolder());
  return { largerModelPath: whisperModelPath("turbo") };
}

async function read(name: string, tools: object, { language = undefined, pace = testPace() } = {}) {
  const source = mediaFileOf(await localFile(await generate("note.wav", [...spoken(name), "-t", "4"])), "audio");
  const workspace = { tools: { ...mediaTools, ...speechTools(), ...tools }, directory: scratchFolder() };
  return readSpeech(entryFor("audio", { type: "engine", id: "speech", language }), { source, workspace, pace });
}

const standIn = (advice: RegExp) => ({
  code: "doubtful",
  message: expect.stringContaining("a smaller model"),
  advice: expect.stringMatching(advice),
  start: expect.any(Number),
  end: expect.any(Number),
});

test("a smaller model that reads in Parakeet's place is a loss", async () => {
  const absent = join(scratchFolder(), "absent");
  expect(await read("short", { parakeetModelPath: absent, largerModelPath: absent })).toMatchObject({
    text: expect.stringMatching(/yes,? please/i),
    model: "whisper",
    losses: [standIn(/^The Parakeet model is not installed, so Whisper base/)],
  });
});

test("Parakeet's languages fetch no other model", async () => {
  const onRequest = vi.fn();
  expect(await read("german", await emptyCache(onRequest))).not.toHaveProperty("losses");
  expect(onRequest).not.toHaveBeenCalled();
});

test("a larger model that cannot be had costs no text, and the wait for it no time", async () => {
  const pace = testPace();
  const onRequest = vi.fn(() => pace.isCounting());
  expect(await read("persian", await emptyCache(onRequest), { language: "fa", pace })).toMatchObject({
    language: "fa",
    losses: expect.arrayContaining([standIn(/^The Whisper turbo model could not be fetched, so Whisper base/)]),
  });
  expect(onRequest).toHaveLastReturnedWith(false);
});

/** Reads while another set-up has the larger model's download in hand, and ends it once ours is waiting. */
async function readAsLargerArrives(pace, onArrival = () => {}) {
  const tools = await emptyCache();
  const { largerModelPath: path } = tools;
  const printed = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => printed.mockRestore());
  const install = async ({ directory }) => {
    await vi.waitFor(() => expect(String(printed.mock.calls)).toContain("Waiting for another setup"), 50_000);
    symlinkSync(realpathSync(speechTools().largerModelPath), join(directory, basename(path)));
    onArrival();
  };
  const other = installOnce({ name: basename(dirname(path)), title: "turbo", install }, () => {});
  return (await Promise.all([read("persian", tools, { language: "fa", pace }), other]))[0];
}

test("a larger model that arrives reads the recording again", async () => {
  expect(await readAsLargerArrives(testPace())).toEqual(await read("persian", {}, { language: "fa" }));
});

test("a second reading obeys the clock, and the first then stands", async () => {
  const wrapUp = new AbortController();
  const pace = testPace(wrapUp.signal);
  const reading = await readAsLargerArrives(pace, () => void pace.progress.mockImplementation(() => wrapUp.abort()));
  expect(reading.losses).toContainEqual(standIn(/gave no text \(timeout\)/));
  expect(reading.losses.map(({ code }) => code)).not.toContain("unreadSound");
});

test("only the start of a slow download is waited for", async () => {
  const end = Promise.withResolvers<void>();
  const { largerModelPath } = await emptyCache(() => end.promise);
  expect(await fetchOnFirstNeed("turbo", largerModelPath, 10)).toBe("is still being fetched");
  expect(await fetchOnFirstNeed("turbo", largerModelPath)).toBe("is still being fetched");
  end.resolve();
  await expect.poll(() => fetchOnFirstNeed("turbo", largerModelPath)).toBe("could not be fetched");
});

test("the word that a browser's recording breaks off in is left out, and is a loss", async (context) => {
  needShared(context);
  const entry = entryFor("audio", { type: "engine", id: "speech" });
  const { text, segments, losses } = await readThrough(entry, sharedPath("media/field/webm-cut-short.webm"));
  const said =
    "It was the first great sorrow of his life; it was not so much the loss of the cotton itself, but the fantasy";
  expect(`${unitsOf(said, "en").join(" ")} `).toContain(`${unitsOf(text, "en").join(" ")} `);
  expect(losses).toMatchObject([{ code: "unreadSound", start: expect.closeTo(segments.at(-1).end, 0) }]);
});
