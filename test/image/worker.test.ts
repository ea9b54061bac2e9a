import { randomInt } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { zipSync } from "fflate";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { callerOf } from "../http/caller.ts";
import { parseConfig } from "../support/config.ts";
import { line, pdfOf, printed, scanned } from "../support/documents/pdf.ts";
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

it("reads each file in a zip, and tells a recording's speakers", { timeout: 300_000 }, async () => {
  const kinds = ["document", "image", "audio"];
  await using stack = await stackWithout(kinds);
  await using container = await createContainer();
  const zip = zipSync({
    "chat.txt": Buffer.from("Look at this."),
    "a.png": await receipt(),
    "b.ogg": recording("meeting.ogg"),
  });
  await stack.upload("attachments/chat.zip", zip);
  await stack.upload(
    "messages/chat.json",
    JSON.stringify({ MediaPaths: ["attachments/chat.zip"], Options: { audio: { speakers: true } } }),
  );

  await using running = new AsyncDisposableStack();
  const workers = {};
  for (const kind of kinds) workers[kind] = running.use(await startWorker(image, container, stack, kind));
  await workers.document.handle(await stack.waitFor("a job", () => receiveJob(stack, "document")));
  // Each job queues those that follow from it before it ends.
  for (let isIdle = false; !isIdle; ) {
    isIdle = true;
    for (const kind of kinds) {
      const job = await receiveJob(stack, kind);
      if (job) await workers[kind].handle(job);
      isIdle &&= !job;
    }
  }

  const { body } = (await stack.nextEvent("Media Understood")).detail;
  expect(body).toMatch(/Look at this.*Total 26\.60.*Speaker 3: I can ask/s);
});

it("is rebuilt from its config's layer on, when only the config changes", { timeout: 600_000 }, async () => {
  const { log } = await buildImage(parseConfig(`{ retentionDays: ${randomInt(1, 365)} }`).config);
  // A step that waits for another stage has that stage's lines inside its own.
  const rebuilt = [];
  for (const line of log.split("\n")) {
    if (line.startsWith("--> Using cache")) rebuilt.pop();
    else rebuilt.push(...(/STEP \S+: ((?:COPY|RUN) .*)/.exec(line)?.slice(1) ?? []));
  }
  expect(rebuilt).toEqual(["COPY --chmod=644 dist/config.json ./"]);
});

it("is not built without a model that the config needs", { timeout: 600_000 }, async () => {
  const small = parseConfig(
    '{ tools: { media: { audio: { localModel: "tiny" }, image: { localCaption: false } } } }',
  ).config;
  await expect(buildImage(small, { withOwnModels: false })).rejects.toThrow(
    /Could not set up the (CAM\+\+|PP-OCR) model/,
  );
});

it("has a sibling that runs `serve` without privileges, on a volume and with a key", { timeout: 900_000 }, async () => {
  const { Entrypoint, Cmd, User } = await buildImage(parseConfig("{}").config, { target: "serve" });
  await using container = await createContainer("serve");
  const start = (args) => container.start([...Entrypoint, ...args, "--json"], {});
  const answerOf = async ({ stdout }) => JSON.parse((await once(stdout, "data"))[0]);

  const { key } = await answerOf(start(["keys", "create", "--tenant", "acme", "--data", "/data"]));
  const server = start([...Cmd, "--host", "127.0.0.1", "--port", "0"]);
  onTestFinished(() => void server.kill());
  const { url } = await answerOf(server);

  const file = [
    new File([recording("english.ogg")], "note.ogg"),
    new File([await receipt()], "receipt.png"),
    new File([pdfOf([line("Pay by Friday")])], "a.pdf"),
  ];
  expect((await callerOf(url, key).send({ file })).body).toMatch(/Total 26\.60.*walk to the market.*Pay by Friday/s);
  expect((await callerOf(url).transcribe()).status).toBe(401);
  expect([User, await container.shell("stat -c %u /data/files")]).toEqual(["65534:65534", "65534"]);
});
