import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { DeleteObjectCommand, GetObjectCommand } from "@aws-sdk/client-s3";
import { maxEventBytes } from "@mediabus/core/result/fit-event";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { vendorReplies, vendorText } from "../support/vendor-replies.ts";
import { refusal } from "./aws-proxy.ts";
import { paidCalls } from "./every-call.ts";
import { mediaConfig, sendAllThree, speech, uploadSpeech } from "./messages.ts";
import { distinct, startRig } from "./rig.ts";

const rig = await startRig(mediaConfig);
const { stack, queues } = rig;
afterAll(rig.stop);
afterEach(rig.reset);

const understood = { type: "Media Understood", transcript: vendorText.transcript };

/** Gives the first so many calls of a name this fate. */
function failFirst(name, times, fate) {
  let seen = 0;
  rig.fault = (call) => (call.name === name && seen++ < times ? fate : undefined);
}

/** Holds the vendor's answers back until `release` is called. */
function holdVendor() {
  const [asked, released] = [Promise.withResolvers(), Promise.withResolvers()];
  rig.respond = () => {
    asked.resolve();
    return released.promise;
  };
  return { asked: asked.promise, release: released.resolve };
}

async function queuedJob() {
  await uploadSpeech(rig);
  await queues.uploads.deliver();
  return (await queues.audio.take())[0];
}

describe("faults that the emulator never makes", () => {
  const throttled = { before: { status: 400, code: "ProvisionedThroughputExceededException" } };
  const partlyFailed = { FailedEntryCount: 1, Entries: [{ ErrorCode: "InternalFailure" }] };

  test.for([
    ["a result's write is throttled", "PutItem jobs", 2, throttled],
    ["a message's write is throttled for longer than the SDK tries", "PutItem messages", 6, throttled],
    ["S3 asks to slow down", "S3 GET", 2, { before: { status: 503, code: "SlowDown" } }],
    ["EventBridge refuses the event inside a 200", "PutEvents", 2, { before: { json: partlyFailed } }],
    ["SQS refuses the job inside a 200", "SendMessageBatch", 2, { before: { json: { Failed: [{ Id: "0" }] } } }],
    ["the table of memos is down", "GetItem memos", Infinity, { before: refusal }],
  ])("nothing is lost or paid twice when %s", async ([, name, times, fate]) => {
    failFirst(name, times, fate);
    await uploadSpeech(rig);
    expect(await rig.settle()).toMatchObject([understood]);
    expect(paidCalls(rig.timeline)).toBe(1);
  });

  test("a poison stream record holds up no other", async () => {
    await queues.audio.hand(await queuedJob());
    const poison = { dynamodb: { NewImage: { messageId: { S: "x" }, outbox: { S: "pending" } } } };
    await rig.invoke("outbox", { Records: [poison, ...(await rig.streams[0].take())] });
    expect(rig.timeline).toContain("PutEvents");
    expect(await rig.settle()).toMatchObject([understood]);
  });

  test("the sweeper sends an event whose stream record is lost, and queues a job whose message is", async () => {
    rig.losesStreams = true;
    await queuedJob();
    expect(await rig.settle()).toMatchObject([understood]);
  });

  test.for([
    ["job", queues.uploads.deliver, { statusLine: "📎 Media: audio failed (crashed)" }],
    ["upload", async () => {}, { type: "Input Rejected", reason: "crashed" }],
  ])("a dead-lettered %s ends in an event", async ([, meanwhile, event]) => {
    await uploadSpeech(rig);
    await meanwhile();
    rig.fault = ({ name, path }) => (name === "S3 GET" && path.includes("/uploads/") ? { before: refusal } : undefined);
    expect(await rig.settle()).toMatchObject([event]);
  });
});

describe("races", () => {
  test("deliveries of one job at the same time make one paid call", async () => {
    const job = await queuedJob();
    const vendor = holdVendor();
    const first = queues.audio.hand(job);
    await vendor.asked;
    const duplicates = Promise.all([1, 2, 3].map(() => rig.invoke("worker", { Records: [job] })));
    await Promise.race([duplicates, sleep(10_000, undefined, { ref: false })]);
    vendor.release();
    await Promise.all([first, duplicates]);
    expect(await rig.settle()).toMatchObject([understood]);
    expect(paidCalls(rig.timeline)).toBe(1);
  });

  test("every delivery repeated, and repeated again after the end, changes nothing", async () => {
    await sendAllThree(rig);
    const delivered = [];
    for (const name of ["uploads", "audio", "video", "image"]) {
      const handler = name === "uploads" ? "ingest" : "worker";
      for (const record of await queues[name].take()) {
        delivered.unshift([handler, record]);
        await Promise.all([queues[name].hand(record), rig.invoke(handler, { Records: [record] })]);
      }
    }
    const events = await rig.settle();
    for (const [handler, record] of delivered) await rig.invoke(handler, { Records: [record] });
    expect([...events, ...(await rig.settle())]).toMatchObject([understood]);
    expect(paidCalls(rig.timeline)).toBe(3);
  });

  test("a stream record that comes twice gives the same event twice", async () => {
    await queues.audio.hand(await queuedJob());
    const Records = await rig.streams[0].take();
    for (let count = 0; count < 2; count++) await rig.invoke("outbox", { Records });
    const events = await rig.settle();
    expect(events).toHaveLength(2);
    expect(distinct(events)).toHaveLength(1);
  });

  test("an object that is overwritten, then deleted, is one message for each version", async () => {
    const Key = `uploads/${randomUUID()}`;
    const versions = [await stack.upload(Key, await speech(3)), await stack.upload(Key, await speech(4))];
    await queues.uploads.deliver();
    await stack.s3.send(new DeleteObjectCommand({ Bucket: stack.inboxBucket, Key }));
    const lengths = (await rig.settle()).map(({ input, attachments }) => [
      input.versionId,
      attachments[0].durationSeconds,
    ]);
    expect(Object.fromEntries(lengths)).toEqual({ [versions[0]]: 3, [versions[1]]: 4 });
  });

  test.for([
    ["before ingest", async () => {}, { type: "Input Rejected", reason: "notFound" }],
    ["before its worker", queues.uploads.deliver, { attachments: [{ outcome: "failed", reason: "notFound" }] }],
  ])("a version that is destroyed %s still ends in an event", async ([, meanwhile, event]) => {
    const Key = `uploads/${randomUUID()}`;
    const VersionId = await stack.upload(Key, await speech(3));
    await meanwhile();
    await stack.s3.send(new DeleteObjectCommand({ Bucket: stack.inboxBucket, Key, VersionId }));
    expect(await rig.settle()).toMatchObject([event]);
  });

  test("a manifest waits a minute for its files, and no longer", async () => {
    const [late, never] = [randomUUID(), randomUUID()].map((name) => `attachments/${name}`);
    await stack.upload(`messages/${randomUUID()}`, JSON.stringify({ MediaPaths: [late, never] }));
    await queues.uploads.deliver();
    rig.passTime(55_000);
    await queues.uploads.deliver();
    await stack.upload(late, await speech(3));
    expect(await rig.settle()).toMatchObject([{ attachments: [{ outcome: "ok" }, { reason: "notFound" }] }]);
  });

  test("a result that comes after the deadline is dropped", async () => {
    const job = await queuedJob();
    const vendor = holdVendor();
    const working = queues.audio.hand(job);
    await vendor.asked;
    rig.passTime(3_601_000);
    await rig.invoke("sweeper", {});
    vendor.release();
    await working;
    expect(await rig.settle()).toMatchObject([{ statusLine: "📎 Media: audio failed (deadline)" }]);
  });
});

test("a transcript too large for a row or an event arrives whole through resultUri", async () => {
  const transcript = "Grüße, 世界! ".repeat(60_000).trim();
  rig.respond = () => vendorReplies.openAiTranscription(transcript);
  await uploadSpeech(rig);
  const [{ type, ...event }] = await rig.settle();
  expect(event.truncated).toBe(true);
  expect(Buffer.byteLength(JSON.stringify(event))).toBeLessThanOrEqual(maxEventBytes);
  expect(transcript.startsWith(event.transcript) && event.transcript.length > 10_000).toBe(true);

  const Key = event.resultUri.replace(`s3://${stack.resultsBucket}/`, "");
  const { Body } = await stack.s3.send(new GetObjectCommand({ Bucket: stack.resultsBucket, Key }));
  const whole = JSON.parse(await Body.transformToString());
  expect([whole.eventId, whole.truncated, whole.transcript === transcript]).toEqual([event.eventId, false, true]);
});
