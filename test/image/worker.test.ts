import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { beforeAll, expect, it } from "vitest";
import { parseConfig } from "../support/config.ts";
import { pdfOf, printed, scanned } from "../support/documents/pdf.ts";
import { generate } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import type { TestStack } from "../support/stack.ts";
import { buildImage, createContainer } from "./buildah.ts";
import { receiveJob, stackWithout, startWorker } from "./lambda.ts";

let image: { Entrypoint: string[]; Cmd: string[]; User: string; Env: string[] };

beforeAll(async () => {
  image = await buildImage(parseConfig("{}").config);
}, 30 * 60_000);

const recording = (name: string) => readFileSync(packagePath("test/fixtures/speech", name));

async function jobFor(stack: TestStack, kind: string, file: Uint8Array) {
  await stack.upload(`uploads/${crypto.randomUUID()}`, file);
  return stack.waitFor("a job", () => receiveJob(stack, kind));
}

it("transcribes recordings as Lambda's user, and writes only under /tmp", async () => {
  await using stack = await stackWithout(["audio"]);
  await using container = await createContainer();
  await using worker = await startWorker(image, container, stack, "audio");

  for (const name of ["english.ogg", "german.ogg"]) await worker.handle(await jobFor(stack, "audio", recording(name)));

  for (const words of [/walk to the market/i, /schöner Tag/i]) {
    await stack.nextEvent((event) => event["detail-type"] === "Media Understood" && words.test(event.detail.body));
  }
  expect(await container.shell('find / -xdev -path /tmp -prune -o -user "$(id -u)" -print 2>/dev/null || true')).toBe(
    "",
  );
});

async function receipt() {
  const { width, height, pixels } = await printed(["Corner Cafe", "Total 26.60"]);
  const path = join(scratchFolder(), "receipt.pgm");
  writeFileSync(path, Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]));
  return readFileSync(await generate("receipt.png", ["-i", path]));
}

it.each([
  ["image", receipt, /Total 26\.60/],
  ["document", async () => pdfOf([await scanned(["Please pay by Friday"])]), /Please pay by Friday/],
])("reads the text in a scanned %s", { timeout: 180_000 }, async (kind, file, words) => {
  await using stack = await stackWithout([kind]);
  await using container = await createContainer();
  await using worker = await startWorker(image, container, stack, kind);
  await worker.handle(await jobFor(stack, kind, await file()));
  expect((await stack.nextEvent("Media Understood")).detail.body).toMatch(words);
});

it("has a user without privileges, Node 24, and the codecs that video needs", async () => {
  expect(image.User).toMatch(/^[1-9]\d*:/);
  await using container = await createContainer();
  const { shell } = container;
  expect(await shell("node --version")).toMatch(/^v24\./);
  await shell("ffmpeg -v error -f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 -c:v libx264 -c:a aac /tmp/clip.mp4");
  expect(await shell("ffprobe -v error -show_entries stream=codec_name -of csv=p=0 /tmp/clip.mp4")).toBe("h264\naac");
});
