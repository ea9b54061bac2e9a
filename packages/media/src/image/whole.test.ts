import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { fixture, generate, scratchWorkspace, synthetic } from "../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../test/support/losses.ts";
import { pixelsOf } from "../../../../test/support/pictures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { mediaFileOf } from "../media-file.ts";
import { inspectImage } from "./inspect.ts";
import { decodePixels } from "./pixels.ts";

async function look(bytes) {
  await using workspace = await scratchWorkspace();
  const media = mediaFileOf(await workspace.save(bytes), "image");
  const { losses } = await media.inspect(workspace);
  const { path, layout } = await media.prepare({ types: [], maxBytes: 5e6 }, workspace);
  return { losses, layout, ...(await pixelsOf(path)) };
}

async function lossesOf(bytes) {
  await using workspace = await scratchWorkspace();
  return (await mediaFileOf(await workspace.save(bytes), "image").inspect(workspace)).losses;
}

describe("an alpha plane", () => {
  const boxes = "drawbox=w=20:h=20:c=black:t=fill:replace=1,drawbox=x=44:w=20:h=20:c=white:t=fill:replace=1";
  const avif = async (frames) =>
    readFile(
      await generate("alpha.avif", [
        ...synthetic(`color=black@0:s=64x64,format=rgba,${boxes}`),
        ...[
          "-lavfi",
          "split[a][b];[a]format=yuv420p[colour];[b]alphaextract,setparams=colorspace=bt709[alpha]",
          "-map",
          "[colour]",
          "-map",
          "[alpha]",
        ],
        ...["-frames:v", `${frames}`, "-cpu-used", "8"],
      ]),
    );

  test.for([1, 5])("of an AVIF of %i frames lets black and white drawings both show", async (frames) => {
    const { at, losses, layout } = await look(await avif(frames));
    const [black, ground, white] = [at(0.1, 0.1)[0], at(0.5, 0.8)[0], at(0.9, 0.1)[0]];
    expect(Math.min(ground - black, white - ground)).toBeGreaterThan(60);
    expect([losses, layout?.includes("animation") ?? false]).toEqual([[], frames > 1]);
  });

  test("is used for the pixels that text is read from", async () => {
    await using workspace = await scratchWorkspace();
    const { data } = await decodePixels(
      await inspectImage(await workspace.save(await avif(1)), workspace),
      1,
      workspace,
    );
    expect((data.at(-1) ?? 0) - data[0]).toBeGreaterThan(60);
  });

  test("is not what a depth map is", async () => {
    const bytes = await avif(1);
    bytes.write("depth", bytes.indexOf("auxiliary:alpha") + 10);
    const { colourAt, losses } = await look(bytes);
    expect([colourAt(0.5, 0.8), losses]).toEqual(["black", []]);
  });
});

describe("a TIFF", () => {
  /** Grey pages of 8x8, each with its directory before its pixels. A type of 1 makes one a thumbnail. */
  function tiff(types) {
    const pages = types.map((type, index) => {
      const start = 8 + index * 166;
      const entries = [
        [254, type],
        [256, 8],
        [257, 8],
        [258, 8],
        [262, 1],
        [273, start + 102],
        [278, 8],
        [279, 64],
      ];
      const page = Buffer.alloc(166, 128);
      page.writeUInt16BE(entries.length);
      for (const [at, [tag, value]] of entries.entries()) {
        page.writeUInt32BE(tag * 0x1_0000 + 4, 2 + at * 12);
        page.writeUInt32BE(1, 6 + at * 12);
        page.writeUInt32BE(value, 10 + at * 12);
      }
      page.writeUInt32BE(index + 1 < types.length ? start + 166 : 0, 98);
      return page;
    });
    return Buffer.concat([Buffer.from("4d4d002a00000008", "hex"), ...pages]);
  }

  test("of one page gives no loss, with a thumbnail or without", async () => {
    for (const bytes of [tiff([0]), tiff([0, 1]), await readFile(await fixture("photo.tiff"))]) {
      expect(await lossesOf(bytes)).toEqual([]);
    }
  });

  test("of three pages says that one was read", async () => {
    expect(await lossesOf(tiff([2, 2, 2]))).toEqual([lossOf("unreadPicture", "3 pictures or pages")]);
  });

  test("that has lost its later pages says so", async () => {
    expect(await lossesOf(tiff([0, 0]).subarray(0, 180))).toEqual([lossOf("damaged", "cut short")]);
  });

  test("that has lost part of its only page is not taken as whole", async () => {
    const outcome = await lossesOf(tiff([0]).subarray(0, -20)).catch((failure) => [failure]);
    expect(outcome.map(({ message }) => message)).toEqual([expect.stringMatching(/cut short|incomplete/)]);
  });
});

test("of the real pictures, only the HEIC that holds several gives a loss", async (context) => {
  needShared(context);
  const warned = [];
  for (const name of readdirSync(sharedPath("media/formats")).filter((it) => /\.(jpg|gif|webp|heic)$/.test(it))) {
    if ((await lossesOf(await readFile(sharedPath("media/formats", name)))).length > 0) warned.push(name);
  }
  expect(warned).toEqual(["multi-image.heic"]);
});
