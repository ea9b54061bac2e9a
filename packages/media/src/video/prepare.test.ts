import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import {
  fixture,
  generate,
  localFile,
  moving,
  scratchWorkspace,
  synthetic,
  voice,
} from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { decodeAudio } from "../audio/decode.ts";
import { inspectVideo } from "./inspect.ts";
import { prepareVideo } from "./prepare.ts";
import { extractSound } from "./sound.ts";

async function inspect(path, share = 1) {
  await using workspace = await scratchWorkspace();
  const bytes = await readFile(path);
  return await inspectVideo(await workspace.save(bytes.subarray(0, bytes.length * share)), workspace);
}

describe("inspecting", () => {
  test("finds the length of a browser's recording, which states none", async (context) => {
    expect(await inspect(await fixture("video.webm"))).toMatchObject({ durationSeconds: expect.closeTo(2, 0) });
    needShared(context);
    const chrome = await inspect(sharedPath("media/formats/chrome-mediarecorder.webm"));
    expect(chrome).toMatchObject({ durationSeconds: expect.closeTo(7.6, 1), losses: [] });
  });

  test("names the loss of a video that is cut short, and gives the length that is left", async () => {
    const video = await inspect(await generate("front.mp4", [...moving(10), "-movflags", "faststart"]), 0.5);
    expect(video.losses).toEqual([lossOf("damaged", "cut short")]);
    expect(video.durationSeconds).toBeLessThan(6);
  });

  test("refuses an MP4 that has lost its index", async () => {
    await expect(inspect(await fixture("video.mp4"), 0.5)).rejects.toMatchObject({ reason: "unreadable" });
  });

  test.for([
    ["seven hours", "long.mkv", [...synthetic("color=s=16x16:r=1/30:d=25200"), "-live", "1"], "6 hours"],
    [
      "huge frames",
      "huge.mov",
      [...synthetic("color=s=16x16,format=gray,scale=7000:6000"), "-frames:v", "1", "-c:v", "png"],
      "40 mega",
    ],
  ])("refuses %s", async ([, name, args, limit]) => {
    const refusal = { reason: "tooLarge", message: expect.stringContaining(limit) };
    await expect(inspect(await generate(name, args))).rejects.toMatchObject(refusal);
  });
});

describe("preparing", () => {
  async function prepare(path, maxBytes = 1e9) {
    await using workspace = await scratchWorkspace();
    const video = await inspectVideo(await localFile(path), workspace);
    const file = await prepareVideo(video, { types: ["video/mp4", "video/quicktime"], maxBytes }, workspace);
    return { ...file, ...(await inspectVideo(await localFile(file.path), workspace)) };
  }

  test("passes an accepted video on untouched", async () => {
    const path = await fixture("video.mov");
    expect(await prepare(path)).toMatchObject({ path, filename: "video.mov" });
  });

  test.for([
    ["video.mkv", "repackages", 20],
    ["video.avi", "repackages", 20],
    ["video.webm", "converts", 10],
    ["video.wmv", "converts", 10],
    ["video.flv", "converts", 10],
    ["video.mpg", "converts", 10],
  ])("%s: %s it as MP4, with its sound", async ([name, , frames]) => {
    const result = await prepare(await fixture(name));
    expect(result).toMatchObject({ filename: "video.mp4", clips: [{ sounds: [{ codec_name: "aac" }] }] });
    expect(Math.abs(result.frameCount - frames)).toBeLessThanOrEqual(1);
  });

  test("shrinks to the vendor's bytes, or says that it cannot", async () => {
    const path = await generate("heavy.mp4", [...moving(10), "-crf", "5"]);
    expect((await prepare(path, 60_000)).bytes).toBeLessThanOrEqual(60_000);
    await expect(prepare(path, 5000)).rejects.toMatchObject({ reason: "tooLarge" });
  });
});

describe("the sound", () => {
  async function listen(path) {
    await using workspace = await scratchWorkspace();
    const sound = await extractSound(await inspectVideo(await localFile(path), workspace), workspace);
    return sound && (await decodeAudio(sound, workspace));
  }

  test.for([
    ["video.mp4", "aac"],
    ["video.webm", "opus"],
    ["video.wmv", "flac"],
  ])("of %s comes out as %s", async ([name, codec]) => {
    const sound = await listen(await fixture(name));
    expect(sound).toMatchObject({ codec, hasSpeech: true, losses: [], durationSeconds: expect.closeTo(2, 0) });
  });

  test("of a mute video is nothing", async () => {
    expect(await listen(await fixture("mute-video.mp4"))).toBeUndefined();
  });

  test("is still heard from a video container that holds nothing else", async () => {
    expect(await listen(await generate("radio.ts", voice()))).toMatchObject({ hasSpeech: true });
  });

  test("of an iPhone's MOV, which a pipe would lose, is there", async (context) => {
    needShared(context);
    expect((await listen(sharedPath("media/formats/iphonex-h264.mov"))).durationSeconds).toBeGreaterThan(0.4);
  });
});
