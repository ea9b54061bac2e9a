import { randomUUID } from "node:crypto";
import { PutItemCommand, ScanCommand, UpdateItemCommand } from "@aws-sdk/client-dynamodb";
import { GetObjectCommand, ListObjectsV2Command, PutObjectCommand } from "@aws-sdk/client-s3";
import { namedNoteKey } from "@mediabus/core/intake/pin-version";
import { afterAll, afterEach, expect, test } from "vitest";
import { startMusicVendors } from "../support/music-vendors.ts";
import { everythingStored, leftIn } from "../support/stored.ts";
import { refusal } from "./aws-proxy.ts";
import { speech } from "./messages.ts";
import { startRig } from "./rig.ts";

const vendors = await startMusicVendors();
const music = vendors.config({ mediaGenerationAutoProviderFallback: false });
const audioOf = (baseUrl) => ({ localFallback: false, models: [{ provider: "openai", model: "ears", baseUrl }] });
const rig = await startRig((url) => ({ ...music, tools: { media: { audio: audioOf(url) } } }));
afterAll(() => rig.stop().finally(vendors.stop));
afterEach(rig.reset);

async function send(IdempotencyKey: string = randomUUID()) {
  const path = `attachments/${randomUUID()}`;
  await rig.stack.upload(path, await speech(1));
  const manifest = { MediaPaths: [path], Body: "planted", SessionKey: "planted", IdempotencyKey };
  await rig.stack.upload(`messages/${randomUUID()}`, JSON.stringify(manifest));
}

const generate = () =>
  rig.invoke("api", {
    operation: "music_generate",
    arguments: { prompt: "planted", model: "google/lyria-3-clip-preview" },
    context: { sessionKey: "planted" },
  });

async function erase() {
  const call = { operation: "erase", arguments: { sessionKey: "planted" } };
  const { details } = await rig.invoke("api", call).catch(() => rig.invoke("api", call));
  expect(details.done).toBe(true);
}

async function expectNothingLeft(label?: string) {
  const stored = await everythingStored(rig.stack);
  expect(leftIn(stored), label).toEqual([]);
  expect(stored.join(), label).not.toContain("planted");
}

test.for([
  { name: "a reading", start: send, write: /^PutItem jobs/, skip: 1 },
  { name: "a stored reading", start: send, write: /^PutItem memos/, skip: 0 },
  // The first is the note that the manifest has named its file.
  { name: "a result", start: send, write: /^S3 PUT/, skip: 1 },
  { name: "a track", start: generate, write: /^S3 PUT/, skip: 0 },
])("$name that is on its way as its session is erased does not stay", async ({ start, write, skip }) => {
  let seen = 0;
  rig.fault = async ({ name }) => {
    if (!write.test(name) || seen++ !== skip) return;
    rig.fault = () => {};
    await erase();
  };
  await start();
  await rig.settle({ sweeps: false });
  expect(seen).toBe(skip + 1);
  await expectNothingLeft();
  rig.passTime(17 * 60_000);
  expect(await rig.settle()).toEqual([]);
});

test("a webhook that comes again after the erasure starts no work, and is erased too", async () => {
  await send("twice");
  await rig.settle();
  await erase();
  await send("twice");
  expect(await rig.settle()).toEqual([]);
  await expectNothingLeft();
});

test("a call takes on 25 messages, and says that there are more", { timeout: 300_000 }, async () => {
  for (let at = 0; at < 26; at++) await rig.stack.upload(`uploads/${at}`, "\x01\x02\x03", { "session-key": "planted" });
  await rig.settle();
  const call = async () =>
    (await rig.invoke("api", { operation: "erase", arguments: { sessionKey: "planted" } })).details;
  expect(await call()).toMatchObject({ done: false, counts: { messages: 25 } });
  expect(await call()).toMatchObject({ done: true, counts: { messages: 1 } });
  await expectNothingLeft();
  rig.passTime(17 * 60_000);
  await rig.settle();
});

test("the sweeper finishes an erasure that broke off, also under the first release's `due` key", async () => {
  await send();
  const [{ messageId }] = await rig.settle();
  rig.fault = ({ name }) => (name === "S3 DELETE" ? { before: refusal } : undefined);
  await expect(erase()).rejects.toThrow();
  rig.reset();
  await rig.stack.dynamodb.send(
    new UpdateItemCommand({
      TableName: rig.stack.tables.messages,
      Key: { messageId: { S: messageId } },
      UpdateExpression: "SET due = :due",
      ExpressionAttributeValues: { ":due": { S: "due" } },
    }),
  );
  await rig.settle();
  await expectNothingLeft();
});

/** Gives a function that stores again what is stored now, which is far quicker than making it again. */
async function snapshot() {
  const { s3, dynamodb, tables, inboxBucket, resultsBucket } = rig.stack;
  const scan = async (TableName) => (await dynamodb.send(new ScanCommand({ TableName }))).Items;
  const names = [tables.messages, tables.jobs, tables.memos, tables.tasks];
  const rows = await Promise.all(
    names.map(async (name) => (await scan(name)).map((Item) => ({ TableName: name, Item }))),
  );
  const objects = [];
  for (const Bucket of [inboxBucket, resultsBucket]) {
    for (const { Key } of (await s3.send(new ListObjectsV2Command({ Bucket }))).Contents) {
      const { Body, VersionId } = await s3.send(new GetObjectCommand({ Bucket, Key }));
      objects.push({ Bucket, Key, VersionId, Body: await Body.transformToByteArray() });
    }
  }
  return async () => {
    let json = JSON.stringify(rows.flat().filter(({ Item }) => !Item.erasedAt));
    const notes = new Map();
    for (const { VersionId, Key, ...object } of objects) {
      const stored = await s3.send(new PutObjectCommand({ ...object, Key: notes.get(Key) ?? Key }));
      if (object.Bucket !== inboxBucket) continue;
      json = json.replaceAll(VersionId, stored.VersionId);
      notes.set(namedNoteKey(Key, VersionId), namedNoteKey(Key, stored.VersionId));
    }
    await Promise.all(JSON.parse(json).map((put) => dynamodb.send(new PutItemCommand(put))));
  };
}

test("erasing a session survives a crash at every AWS call", { timeout: 600_000 }, async ({ annotate }) => {
  await Promise.all([send(), generate()]);
  expect(await rig.settle()).toHaveLength(2);
  const restore = await snapshot();
  rig.reset();
  await erase();
  const calls = rig.timeline;

  // Calls run side by side, so a crash goes by a call's name and not by its place.
  for (const [position, name] of calls.entries()) {
    const occurrence = calls.slice(0, position + 1).filter((earlier) => earlier === name).length;
    for (const when of ["before", "after"]) {
      rig.reset();
      await restore();
      let seen = 0;
      rig.fault = (call) => {
        if (call.name !== name || ++seen !== occurrence) return undefined;
        rig.isCrashed = true;
        return { [when]: refusal };
      };
      await erase();
      const label = `a crash ${when} ${name} number ${occurrence}`;
      expect(seen, label).toBeGreaterThanOrEqual(occurrence);
      await expectNothingLeft(label);
    }
  }
  await annotate(`${calls.length} calls`);
});
