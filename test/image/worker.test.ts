import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { packagePath } from "@mediabus/toolchain/package-path";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { parseConfig } from "../support/config.ts";
import { pdfOf, printed, scanned } from "../support/documents/pdf.ts";
import { generate } from "../support/fixtures.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startTestStack, type TestStack } from "../support/stack.ts";
import { buildImage, createContainer } from "./buildah.ts";
import { startRuntimeApi } from "./runtime-api.ts";

let image: { Entrypoint: string[]; Cmd: string[]; User: string; Env: string[] };

beforeAll(async () => {
  image = await buildImage(parseConfig("{}").config);
}, 30 * 60_000);

const recording = (name: string) => readFileSync(packagePath("test/fixtures/speech", name));

/** A stack whose jobs of these kinds wait in their queues. */
const stackWithout = (...kinds: string[]) =>
  startTestStack({
    adjust(plan) {
      const isTaken = (name = "") => kinds.some((kind) => name.endsWith(`${kind}-worker`));
      plan.mappings = plan.mappings.filter(({ FunctionName }) => !isTaken(FunctionName));
    },
  });

/** Uploads a file, and takes its job from the queue as Lambda's poller would. */
async function jobFor(stack: TestStack, kind: string, file: Uint8Array) {
  await stack.upload(`uploads/${crypto.randomUUID()}`, file);
  const QueueUrl = stack.queueUrls[kind];
  const { MessageId, ReceiptHandle, Body } = await stack.waitFor("a job", async () => {
    const { Messages } = await stack.sqs.send(new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 1 }));
    return Messages?.[0];
  });
  const attributes = { ApproximateReceiveCount: "1", SentTimestamp: `${Date.now()}` };
  const eventSourceARN = `arn:aws:sqs:us-east-1:000000000000:${QueueUrl.split("/").at(-1)}`;
  return { Records: [{ messageId: MessageId, receiptHandle: ReceiptHandle, body: Body, attributes, eventSourceARN }] };
}

/** What the stack and Lambda set. The tools and the config must come from the image. */
function settingsFor(stack: TestStack, name: string, runtimeAddress: string) {
  const ofStack = Object.entries(stack.environmentOf(name)).filter(([variable]) =>
    /^(AWS|MEDIABUS)_(?!.*_PATH$)/.test(variable),
  );
  return {
    ...Object.fromEntries(ofStack),
    AWS_LAMBDA_RUNTIME_API: runtimeAddress,
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "3008",
    AWS_LAMBDA_LOG_GROUP_NAME: name,
    AWS_LAMBDA_LOG_STREAM_NAME: "test",
  };
}

/** Starts the image as that function, and gives the way to hand it a job. */
async function startWorker(container, stack: TestStack, name: string) {
  const runtime = await startRuntimeApi();
  const worker = container.start([...image.Entrypoint, ...image.Cmd], settingsFor(stack, name, runtime.address));
  const ended = Promise.all([text(worker.stdout), text(worker.stderr)]);
  onTestFinished(async () => void (worker.kill() && (await ended)));
  const whileAlive = <T>(step: Promise<T>) =>
    Promise.race([step, ended.then((output) => Promise.reject(new Error(`The worker ended:\n${output.join("")}`)))]);
  await whileAlive(runtime.ready());
  return async (job: unknown) => expect(await whileAlive(runtime.invoke(job))).toEqual({ batchItemFailures: [] });
}

it("transcribes recordings as Lambda's user, and writes only under /tmp", async () => {
  await using stack = await stackWithout("audio");
  const english = await jobFor(stack, "audio", recording("english.ogg"));
  const german = await jobFor(stack, "audio", recording("german.ogg"));
  const container = await createContainer();

  const times = [performance.now()];
  const handle = await startWorker(container, stack, "audio-worker");
  times.push(performance.now());
  for (const job of [english, german]) {
    await handle(job);
    times.push(performance.now());
  }

  for (const words of [/walk to the market/i, /schöner Tag/i]) {
    await stack.nextEvent((event) => event["detail-type"] === "Media Understood" && words.test(event.detail.body));
  }
  expect(await container.shell('find / -xdev -path /tmp -prune -o -user "$(id -u)" -print 2>/dev/null || true')).toBe(
    "",
  );

  const [start, ready, first, second] = times;
  const bytes = Number.parseInt(await container.shell("du -sxb / 2>/dev/null || true"), 10);
  const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;
  console.table({
    "Size, unpacked": `${Math.round(bytes / 1e6)} MB`,
    "Start to ready, with buildah's own start": seconds(ready - start),
    "Start to first transcript": seconds(first - start),
    "Second transcript": seconds(second - first),
  });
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
  await using stack = await stackWithout(kind);
  const job = await jobFor(stack, kind, await file());
  const handle = await startWorker(await createContainer(), stack, `${kind}-worker`);
  await handle(job);
  expect((await stack.nextEvent("Media Understood")).detail.body).toMatch(words);
});

it("has a user without privileges, Node 24, and the codecs that video needs", async () => {
  expect(image.User).toMatch(/^[1-9]\d*:/);
  const { shell } = await createContainer();
  expect(await shell("node --version")).toMatch(/^v24\./);
  await shell("ffmpeg -v error -f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1 -c:v libx264 -c:a aac /tmp/clip.mp4");
  expect(await shell("ffprobe -v error -show_entries stream=codec_name -of csv=p=0 /tmp/clip.mp4")).toBe("h264\naac");
});
