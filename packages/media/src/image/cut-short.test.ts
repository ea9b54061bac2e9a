import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { fixture, localFile, scratchWorkspace } from "../../../../test/support/fixtures.ts";
import { needShared, sharedPath } from "../../../../test/support/shared.ts";
import { isCutShort } from "./cut-short.ts";

async function check(bytes: Buffer) {
  await using workspace = await scratchWorkspace();
  return await isCutShort(await workspace.save(bytes));
}

test.for([
  ...(["photo.jpg", "photo.png", "photo.gif", "photo.webp", "photo.bmp", "photo.avif"] as const),
  ...(["animation.gif", "animation.webp", "animation.apng"] as const),
])("%s is cut short without its end, but not with data behind it", async (name) => {
  const whole = await readFile(await fixture(name));
  expect(await check(whole)).toBe(false);
  expect(await check(Buffer.concat([whole, Buffer.alloc(999, "clip")]))).toBe(false);
  expect(await check(whole.subarray(0, whole.length * 0.95))).toBe(true);
});

test("the end of a JPEG's thumbnail is not taken for its own", async () => {
  const photo = await readFile(await fixture("photo.jpg"));
  const start = Buffer.from("ffd8ffe10000", "hex");
  start.writeUInt16BE(2 + photo.length, 4);
  expect(await check(Buffer.concat([start, photo, photo.subarray(2, -50)]))).toBe(true);
});

test("no real picture is taken for cut short", async (context) => {
  needShared(context);
  const names = readdirSync(sharedPath("media/formats")).filter((name) => /\.(jpg|png|gif|webp|heic|avif)$/.test(name));
  for (const name of names) {
    expect(await isCutShort(await localFile(sharedPath("media/formats", name))), name).toBe(false);
  }
});
