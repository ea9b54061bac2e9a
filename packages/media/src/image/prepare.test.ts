import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { fixture, generate, marked, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { blackPng, pixelsOf, withExif } from "../../../../test/support/pictures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { capped } from "../../../../test/support/wrapped-tools.ts";
import { inspectImage } from "./inspect.ts";
import { prepareImage } from "./prepare.ts";

const still = async (name, args) => readFile(await generate(name, [...args, "-frames:v", "1"]));
const real = (name) => readFile(sharedPath("media/formats", name));

/** Prepares a picture that is saved under a misleading name, and looks at the result. */
async function prepare(bytes, limits = {}) {
  await using workspace = await scratchWorkspace();
  const picture = await inspectImage(await workspace.save(bytes, "photo.jpeg"), workspace);
  const file = await prepareImage(picture, { maxBytes: 5e6, ...limits }, workspace);
  const content = await readFile(file.path, "latin1");
  expect(file).toMatchObject({ filename: "image.jpg", contentType: "image/jpeg" });
  expect(content).not.toMatch(/Exif\0|ICC_PROFILE|ns\.adobe\.com|SECRET-PLACE/);
  return { ...file, ...(await pixelsOf(file.path)) };
}

const corners = ({ colourAt }) => [colourAt(0.2, 0.2), colourAt(0.8, 0.2), colourAt(0.8, 0.8), colourAt(0.2, 0.8)];

test.for(["jpg", "png", "webp", "gif", "bmp", "tiff", "avif", "jxl"])(
  "a still %s becomes a JPEG",
  async (extension) => {
    const result = await prepare(await readFile(await fixture(`photo.${extension}`)));
    expect([result.width, result.height, result.layout]).toEqual([320, 240, undefined]);
    expect(corners(result)).toEqual(["red", "blue", "blue", "blue"]);
  },
);

test.for([
  [2, 1, 320],
  [3, 2, 320],
  [4, 3, 320],
  [5, 0, 240],
  [6, 1, 240],
  [7, 2, 240],
  [8, 3, 240],
])("EXIF orientation %i is applied, and the GPS data dropped", async ([orientation, redCorner, width]) => {
  const result = await prepare(withExif(await readFile(await fixture("photo.jpg")), orientation));
  expect([corners(result).indexOf("red"), result.width]).toEqual([redCorner, width]);
});

test("black and white drawings both show on a transparent ground", async () => {
  const boxes = "drawbox=w=20:h=20:c=black:t=fill:replace=1,drawbox=x=44:w=20:h=20:c=white:t=fill:replace=1";
  const { at } = await prepare(await still("alpha.png", synthetic(`color=black@0:s=64x64,format=rgba,${boxes}`)));
  const [black, ground, white] = [at(0.1, 0.1)[0], at(0.5, 0.8)[0], at(0.9, 0.1)[0]];
  expect(Math.min(ground - black, white - ground)).toBeGreaterThan(60);
});

test("a picture is shrunk to the vendor's pixels and bytes", async () => {
  const grainy = await still("grainy.jpg", synthetic("color=gray:s=1200x900,noise=alls=80"));
  expect(await prepare(grainy, { maxEdge: 600 })).toMatchObject({ width: 600, height: 450 });
  expect((await prepare(grainy, { maxBytes: 100_000 })).bytes).toBeLessThanOrEqual(100_000);
  await expect(prepare(grainy, { maxBytes: 100 })).rejects.toMatchObject({ reason: "tooLarge" });
});

test("a tall screenshot is set in columns, and keeps twice the detail that shrinking would", async () => {
  const result = await prepare(await still("tall.png", marked("721x4285")), { maxEdge: 1000 });
  expect(result.layout).toContain("2 columns");
  expect(result.width / 2).toBeGreaterThan(1.9 * 721 * (1000 / 4285));
  expect([0.1, 0.4, 0.6].map((x) => result.colourAt(x, 0.5))).toEqual(["red", "blue", "blue"]);
});

test("a panorama that is stored on its side is not set in columns", async () => {
  const result = await prepare(withExif(await still("panorama.jpg", marked("400x3200")), 6));
  expect([result.width, result.height, result.layout]).toEqual([2560, 320, undefined]);
});

test.for([
  [1, 1],
  [1, 9000],
  [9000, 1],
])("a picture of %ix%i survives", async ([width, height]) => {
  expect((await prepare(blackPng(width, height))).colourAt(0, 0)).toBe("black");
});

test.for(["gif", "webp", "apng"])("an animated %s becomes a sheet of its frames", async (extension) => {
  const { layout } = await prepare(await readFile(await fixture(`animation.${extension}`)));
  expect(layout).toContain("a grid of 9 frames of one animation that lasts 2 s");
});

test.for(["jpg", "png", "webp", "gif", "avif"])("a %s that ends in its header is unreadable", async (extension) => {
  const cut = (await readFile(await fixture(`photo.${extension}`))).subarray(0, 60);
  await expect(prepare(cut)).rejects.toMatchObject({ reason: "unreadable" });
});

describe("a decompression bomb", () => {
  async function stating(name, write) {
    const bytes = await readFile(await fixture(name));
    write(bytes);
    return bytes;
  }
  const jpegSize = (bytes) => bytes.indexOf("ffc00011", "hex") + 5;

  test.for([
    ["PNG just over the limit", () => blackPng(16_001, 16_000, 1)],
    ["PNG of ten gigapixels", () => blackPng(100_000, 100_000, 1)],
    ["JPEG", () => stating("photo.jpg", (bytes) => bytes.writeUInt32BE(0x4e204e20, jpegSize(bytes)))],
    ["GIF", () => stating("animation.gif", (bytes) => bytes.writeUInt32LE(0x4e204e20, 6))],
  ])("as a %s is refused from its header", async ([, make]) => {
    await using scratch = await scratchWorkspace();
    const file = await scratch.save(await make());
    const inspecting = inspectImage(file, await capped(scratch, { megabytes: 200, cpuSeconds: 2 }));
    await expect(inspecting).rejects.toMatchObject({
      reason: "tooLarge",
      message: expect.stringContaining("256 mega"),
    });
  });

  test("at the limit is read within a worker's memory", async () => {
    await using scratch = await scratchWorkspace();
    const workspace = await capped(scratch, { megabytes: 2400, cpuSeconds: 30 });
    const picture = await inspectImage(await scratch.save(blackPng(16_000, 16_000)), workspace);
    const { path } = await prepareImage(picture, { maxBytes: 5e6, maxEdge: 500 }, workspace);
    expect(await pixelsOf(path)).toMatchObject({ width: 500, height: 500 });
  });
});

describe("real photos", () => {
  test.for([
    ["iphone8-rotated-arrow.heic", 600, 800],
    ["galaxy-s24-200mp.heic", 600, 800],
    ["multi-image.heic", 64, 64],
    ["animated.gif", 256, 256],
    ["animated-alpha.webp", 256, 256],
  ])("%s arrives whole and upright", async ([name, width, height], context) => {
    needShared(context);
    expect(await prepare(await real(name), { maxEdge: 800 })).toMatchObject({ width, height });
  });

  test("a HEIC that lacks some of its tiles is unreadable", async (context) => {
    needShared(context);
    const whole = await real("iphone8-rotated-arrow.heic");
    await expect(prepare(whole.subarray(0, whole.length * 0.6))).rejects.toMatchObject({ reason: "unreadable" });
  });

  test("a HEIF sequence gives its primary picture", async (context) => {
    needShared(context);
    const sequence = await real("multi-image.heic");
    sequence.write("hevc", 8);
    expect((await prepare(sequence)).data).toEqual((await prepare(await real("multi-image.heic"))).data);
  });

  test("a turned JPEG looks like the upright one", async (context) => {
    needShared(context);
    const small = async (orientation) =>
      (await prepare(await real(`exif-orientation-${orientation}.jpg`), { maxEdge: 64 })).data;
    const upright = await small(1);
    for (const orientation of [3, 6, 8]) {
      const error = (await small(orientation)).reduce((sum, value, index) => sum + Math.abs(value - upright[index]), 0);
      expect(error / upright.length).toBeLessThan(5);
    }
  });

  test("CMYK keeps its colours", async (context) => {
    needShared(context);
    const { colourAt } = await prepare(await real("cmyk.jpg"));
    expect([colourAt(0.05, 0.02), colourAt(0.5, 0.9)]).toEqual(["red", "black"]);
  });
});
