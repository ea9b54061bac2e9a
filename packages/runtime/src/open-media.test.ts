import { readFile } from "node:fs/promises";
import { Failure, orFailure } from "@mediabus/core/failure";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { fixture, generate, localFile, scratchWorkspace, synthetic } from "../../../test/support/fixtures.ts";
import { jumpAt, missingFrom, samplesIn, samplesOfWav, spoken, talk } from "../../../test/support/sounds.ts";
import { entryFor, messageFacts, readerWith } from "../../../test/support/vendor-reader.ts";
import { startVendorServer } from "../../../test/support/vendor-server.ts";

const rate = 16_000;
const picture = synthetic("color=s=32x32:r=5:d=1");

/** What each can do: be `timed` with offsets and gaps, be `joined` end to end, and show that it is `cut`. */
const containers = [
  { type: "ogg", args: ["-c:a", "libopus", "-ar", "48000"], can: "joined cut" },
  { type: "ogg", args: ["-c:a", "libvorbis"], can: "joined cut" },
  { type: "mp3", args: [], can: "joined cut" },
  { type: "aac", args: [], can: "joined cut" },
  { type: "flac", args: [], can: "joined cut" },
  { type: "wav", args: [], can: "joined cut" },
  { type: "aiff", args: [], can: "joined cut" },
  { type: "caf", args: [], can: "joined cut" },
  { type: "webm", args: ["-ar", "48000"], can: "timed joined cut" },
  { type: "mka", args: ["-c:a", "pcm_s24le"], can: "timed joined cut" },
  { type: "m4a", args: ["-movflags", "faststart"], can: "timed joined cut" },
  { type: "mp4", args: ["-movflags", "faststart"], can: "video timed joined cut" },
  { type: "mov", args: ["-movflags", "faststart"], can: "video timed joined cut" },
  { type: "mkv", args: ["-c:a", "libmp3lame"], can: "video timed joined cut" },
  { type: "ts", args: ["-c:a", "aac", "-pes_payload_size", "0"], can: "video timed" },
];

const sometimes = (max) => fc.oneof(fc.constant(0), fc.integer({ min: 1, max }));
const stretch = fc.record({
  sampleRate: fc.constantFrom(8000, 16_000, 44_100),
  channels: fc.constantFrom(1, 2),
  gap: sometimes(40),
});
const recording = fc.record({
  container: fc.constantFrom(...containers),
  stretches: fc.array(stretch, { minLength: 1, maxLength: 2 }),
  offset: sometimes(20),
  lostPercent: fc.oneof(
    { arbitrary: fc.constant(0), weight: 3 },
    { arbitrary: fc.integer({ min: 5, max: 45 }), weight: 1 },
  ),
});

/** The bytes of such a recording, and when a player would speak each of its phrases. */
async function make({ container: { type, args, can }, stretches, offset, lostPercent }) {
  const [files, scripts] = [[], []];
  let end = 0;
  for (const [speaker, stretch] of stretches.slice(0, can.includes("joined") ? 2 : 1).entries()) {
    const [late, gap] = can.includes("timed") ? [speaker === 0 ? offset : 0, stretch.gap] : [0, 0];
    const sound = ["-itsoffset", `${late}`, ...synthetic(`${talk(speaker)},${jumpAt(2, gap)}`)];
    const shape = ["-ar", `${stretch.sampleRate}`, "-ac", `${stretch.channels}`, ...args];
    files.push(
      await readFile(await generate(`a.${type}`, [...(can.includes("video") ? picture : []), ...sound, ...shape])),
    );
    scripts.push({ speaker, times: [end + late, end + late + 1, end + late + gap + 2] });
    end += late + gap + 3;
  }
  const lostBytes = can.includes("cut") ? Math.floor((files.at(-1).length * lostPercent) / 100) : 0;
  const bytes = Buffer.concat(files);
  const isWhole = lostBytes === 0;
  return {
    bytes: bytes.subarray(0, bytes.length - lostBytes),
    kind: can.includes("video") ? "video" : "audio",
    scripts,
    isWhole,
  };
}

/** The parts of a recording, each put back at its own time. */
async function laidOut(parts) {
  const samples = new Int16Array(Math.ceil(parts.at(-1).endSeconds * rate));
  for (const { path, startSeconds } of parts) samples.set(await samplesOfWav(path), Math.round(startSeconds * rate));
  return samples;
}

test("speech that is cut, joined, offset and put in any container comes back whole and on time, or with a loss", {
  timeout: 180_000,
}, async () => {
  await using vendor = await startVendorServer();
  const entry = entryFor("audio", { provider: "openai", baseUrl: vendor.url });

  const property = fc.asyncProperty(recording, async (recipe) => {
    const { bytes, kind, scripts, isWhole } = await make(recipe);
    await using scratch = await scratchWorkspace();
    const file = await scratch.save(bytes);
    await using video = kind === "video" ? await readerWith().open(file, kind) : undefined;
    const sound = await (video ? orFailure(video.extractSound()) : file);
    if (sound instanceof Failure) return void expect([isWhole, sound.reason]).toEqual([false, "unreadable"]);
    await using audio = await readerWith().open(sound, "audio");
    const inspections = await Promise.all([video, audio].map((media) => media && orFailure(media.inspect())));
    // To refuse a file of which nothing is left says as much as a loss does.
    const losses = inspections.flatMap((it) => (it instanceof Failure ? [it.reason] : (it?.losses ?? [])));
    if (isWhole) expect(losses).toEqual([]);
    if (losses.length > 0) return;

    await audio.read(entry, messageFacts);
    const upload = (await vendor.requests.at(-1).form()).get("file") as File;
    const sent = await samplesIn((await scratch.save(await upload.bytes())).path);
    // At 8 kHz an AAC or MP3 encoder's own delay is over a tenth of a second for each file.
    expect(await missingFrom(sent, scripts, 0.4)).toEqual([]);
    expect(await missingFrom(await laidOut(await audio.split(30)), scripts, 0.4)).toEqual([]);
  });
  await fc.assert(property, { seed: 12, numRuns: 30, endOnFailure: true });
});

test("where a video breaks off in speech is known to its sound and to its parts, and a vendor's last word is doubted", async () => {
  await using vendor = await startVendorServer();
  await using scratch = await scratchWorkspace();
  const steady = synthetic("sine=220:r=16000:d=50");
  const bytes = await readFile(await generate("a.webm", [...picture, ...steady, "-c:v", "libvpx", "-live", "1"]));
  await using video = await readerWith().open(await scratch.save(bytes.subarray(0, bytes.length * 0.8)), "video");
  const sound = await video.extractSound();
  await using audio = await readerWith().open(sound, "audio", { breaks: sound.breaks });
  const parts = await audio.split(30);
  const last = parts.at(-1);
  await using part = await readerWith().open(last, "audio", { breaks: last.breaks });

  expect(parts.map(({ breaks }) => breaks)).toEqual([
    undefined,
    [expect.closeTo(last.endSeconds - last.startSeconds, 1)],
  ]);
  const { losses } = await part.read(entryFor("audio", { provider: "openai", baseUrl: vendor.url }), messageFacts);
  expect(losses).toMatchObject([{ code: "doubtful", start: expect.closeTo(last.breaks[0], 1) }]);
});

test("channels that take turns are voices only where that is asked for", async () => {
  const call = [...synthetic(`${talk(0, 1)},apad`), ...synthetic(`${talk(1, 2)},adelay=1s`), "-lavfi", "amerge"];
  const file = await localFile(await generate("call.flac", call));
  await using mixed = await readerWith().open(file, "audio");
  await using apart = await readerWith().open(file, "audio", { separateChannels: true });

  expect(await mixed.inspect()).toEqual({ durationSeconds: 3, losses: [] });
  expect(await apart.inspect()).toEqual({ durationSeconds: 3, losses: [], voiceCount: 2 });
  expect((await apart.split(Number.POSITIVE_INFINITY)).map(({ voice }) => voice)).toEqual([0, 1]);
});

test("a gap of hours is left out of the parts", async () => {
  await using media = await readerWith().open(
    await localFile(await spoken("a.webm", 0, ["-af", jumpAt(2, 18_000)])),
    "audio",
  );
  expect(await media.inspect()).toMatchObject({ isMostlyGap: true, losses: [] });

  const parts = await media.split(Number.POSITIVE_INFINITY);
  expect(parts.map(({ endSeconds }) => Math.round(endSeconds))).toEqual([30, 18_003]);
});

test.for([
  [{ deadlineInMs: 0, workerEndsInMs: 1000 }, "deadline", "deadline"],
  [{ deadlineInMs: 1000, workerEndsInMs: 0 }, "timeout", "The worker's time ran out"],
])("an engine that has read nothing by %j fails as %s", async ([options, reason, words]) => {
  await using media = await readerWith().open(await localFile(await fixture("photo.png")), "image", options);
  const reading = media.read(entryFor("image", { type: "engine", id: "picture" }), messageFacts);
  await expect(reading).rejects.toMatchObject({ reason, message: expect.stringContaining(words) });
});

test("a vendor's reading of a video names the dub that it was not sent", async () => {
  await using vendor = await startVendorServer();
  const inputs = [...picture, ...synthetic(talk(0)), ...synthetic(talk(1)), "-map", "0", "-map", "1", "-map", "2"];
  const path = await generate("dubs.mp4", [
    ...inputs,
    "-metadata:s:1",
    "language=eng",
    "-metadata:s:2",
    "language=deu",
  ]);
  await using video = await readerWith().open(await localFile(path), "video");
  const { losses } = await video.read(entryFor("video", { provider: "google", baseUrl: vendor.url }), messageFacts);
  expect(losses).toMatchObject([{ message: expect.stringContaining("Sound track 2 (German)") }]);
});
