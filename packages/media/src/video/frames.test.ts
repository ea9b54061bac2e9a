import { sheetInWords } from "@mediabus/core/frame-sheet";
import { expect, test } from "vitest";
import {
  fixture,
  generate,
  localFile,
  marked,
  scratchWorkspace,
  synthetic,
} from "../../../../test/support/fixtures.ts";
import { pixelsOf } from "../../../../test/support/pictures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { capped } from "../../../../test/support/wrapped-tools.ts";
import { sampleFrames } from "./frames.ts";
import { inspectVideo } from "./inspect.ts";

async function sample(path, cpuSeconds = 30) {
  await using scratch = await scratchWorkspace();
  const workspace = await capped(scratch, { megabytes: 2400, cpuSeconds });
  const frames = await sampleFrames(await inspectVideo(await localFile(path), workspace), workspace);
  return { layout: sheetInWords(frames.sheet), ...(await pixelsOf(frames.path)) };
}

function scenes(...shots) {
  const sources = shots.flatMap(([colour, seconds]) => synthetic(`color=${colour}:s=64x48:r=10:d=${seconds}`));
  return [...sources, "-lavfi", `concat=${shots.length}`];
}

test("each scene is shown once and in order, a brief one too, and black is left out", async () => {
  const shots = scenes(["black", 4], ["red", 20], ["lime", 2], ["blue", 9], ["red", 3], ["yellow", 2]);
  const { layout, colourAt } = await sample(await generate("scenes.mp4", shots));
  const cells = [colourAt(0.2, 0.2), colourAt(0.8, 0.2), colourAt(0.2, 0.8), colourAt(0.8, 0.8)];
  expect(cells).toEqual(["red", "green", "blue", "yellow"]);
  expect(layout).toContain("a grid of 4 frames of one video that lasts 40 s");
});

test("a video that is black throughout still gives a frame", async () => {
  expect((await sample(await generate("black.mp4", scenes(["black", 2])))).layout).toContain("is a frame of one video");
});

test.for([
  ["HEVC with open groups of pictures", "mp4", ["-c:v", "libx265", "-x265-params", "log-level=none"], []],
  ["a stream with no index", "webm", ["-c:v", "libvpx", "-cpu-used", "8"], ["-live", "1"]],
])(
  "half an hour of %s is sampled all along, and none of it decoded in between",
  async ([, extension, codec, muxer]) => {
    const colours = synthetic("color=red:s=640x360:r=15:d=19,hue=h=t*18");
    const clip = await generate(`clip.${extension}`, [...colours, "-g", "15", "-preset", "ultrafast", ...codec]);
    const long = await generate(`long.${extension}`, ["-stream_loop", "94", "-i", clip, "-c", "copy", ...muxer]);

    const { layout } = await sample(long, 3);

    const minutes = [...layout.split("taken at")[1].matchAll(/(?:(\d+) min )?[\d.]+ s/g)].map(
      ([, count = 0]) => +count,
    );
    const gaps = [...minutes, 30].map((minute, index) => minute - (minutes[index - 1] ?? 0));
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...gaps)).toBeLessThan(10);
  },
);

test("a video recorded on its side is upright", async () => {
  const level = await generate("level.mp4", [...marked(), "-t", "0.2"]);
  const sheet = await sample(await generate("turned.mp4", ["-display_rotation", "-90", "-i", level, "-c", "copy"]));
  expect([sheet.width, sheet.height, sheet.colourAt(0.8, 0.2)]).toEqual([240, 320, "red"]);
});

test("HDR's white is bright, and not the grey that it is stored as", async () => {
  const white = synthetic("color=0x949494:s=64x48:d=0.2,format=yuv420p10le,setparams=color_trc=smpte2084");
  expect((await sample(await generate("hdr.mp4", white))).at(0.5, 0.5)[1]).toBeGreaterThan(200);
});

test("a video sticker is sampled like any video", async () => {
  expect((await sample(await fixture("sticker.webm"))).layout).toContain("a grid of 9 frames");
});

test.for([
  ["iphone14-hevc-hdr-rotated.mov", true],
  ["iphonex-h264.mov", true],
  ["chrome-mediarecorder.webm", false],
  ["video-only-h263.3gp", false],
])("the real %s gives an upright sheet", async ([name, isPortrait], context) => {
  needShared(context);
  const { width, height } = await sample(sharedPath("media/formats", name));
  expect(height > width).toBe(isPortrait);
  expect(Math.max(width, height)).toBeLessThanOrEqual(2048);
});
