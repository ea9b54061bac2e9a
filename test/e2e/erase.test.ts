import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PutItemCommand } from "@aws-sdk/client-dynamodb";
import { DeleteObjectCommand, PutObjectCommand } from "@aws-sdk/client-s3";
import { SendMessageCommand } from "@aws-sdk/client-sqs";
import { marshall } from "@aws-sdk/util-dynamodb";
import { afterAll, expect, test } from "vitest";
import { speech } from "../faults/messages.ts";
import { fixture } from "../support/fixtures.ts";
import { musicKeys, startMusicVendors } from "../support/music-vendors.ts";
import { startTestStack } from "../support/stack.ts";
import { everythingStored, leftIn } from "../support/stored.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const vendors = await startMusicVendors();
const note = await speech(1);
// Too long to fit in a row, so that it is stored as an object too.
const text = "Planted words. ".repeat(400);
const vendor = await startVendorServer(({ path }) => (path === "/note.wav" ? { body: note } : { json: { text } }));
const audio = {
  localFallback: false,
  models: [{ provider: "openai", model: "ears", baseUrl: vendor.url, maxSeconds: 8 }],
};
const stack = await startTestStack({
  config: { ...vendors.config({}), tools: { media: { audio } } },
  keys: { ...musicKeys, OPENAI_API_KEY: "sk-for-this-test" },
  waitScale: 0.1,
});
afterAll(() => stack.stop().finally(() => Promise.all([vendors.stop(), vendor.stop()])));

const call = async (operation, args, context = {}) =>
  (await stack.invoke("api", { operation, arguments: args, context })).details;
const listed = async (filters) => (await call("list_messages", filters)).messages.map(({ messageId }) => messageId);
const events = async (count) => {
  for (let left = count; left > 0; left--) await stack.nextEvent();
};
const atRest = () =>
  stack.waitFor(
    "the outbox",
    async () => !(await everythingStored(stack).catch(() => ['"due"'])).join().includes('"outbox"'),
  );
const putRow = (table, row) =>
  stack.dynamodb.send(
    new PutItemCommand({ TableName: stack.tables[table], Item: marshall(row, { removeUndefinedValues: true }) }),
  );
const putResult = (Key, Body) => stack.s3.send(new PutObjectCommand({ Bucket: stack.resultsBucket, Key, Body }));
const released = (name) => JSON.parse(readFileSync(join(import.meta.dirname, `../formats/v1/${name}.json`), "utf8"));
const ttl = Math.floor(Date.now() / 1000) + 86_400;

test("what the first release stored is found and erased, and a long session key is told from its twin", async () => {
  const { due, dueAt, outbox, ...sealed } = { ...released("messages/row-sealed"), owed: [], ttl };
  const long = "k".repeat(1000);
  const withKey = (messageId, sessionKey) => ({
    ...sealed,
    messageId,
    input: { uri: "", key: `uploads/${messageId}` },
    sessionKey: sessionKey.slice(0, 200),
    content: undefined,
    resultKey: `results/${messageId}/event.json`,
  });
  const rejected = { ...released("messages/row-rejected"), ttl };
  const twins = ["a", "b"].map((letter) => [letter.repeat(32), long + letter]);
  for (const [messageId, sessionKey] of twins) {
    await putResult(`results/${messageId}/event.json`, JSON.stringify({ context: { sessionKey } }));
    await putRow("messages", withKey(messageId, sessionKey));
  }
  const inInbox = JSON.parse(
    JSON.stringify(sealed).replaceAll('"attachments/', `"s3://${stack.inboxBucket}/attachments/`),
  );
  await stack.upload("attachments/0-0", "a photo");
  await putResult(rejected.resultKey, JSON.stringify({ context: { sessionKey: "telegram:42" } }));
  for (const row of [inInbox, rejected]) await putRow("messages", row);
  for (const job of released("messages/jobs")) await putRow("jobs", { ...job, ttl });
  await putRow("memos", { ...released("messages/memos")[0], ttl });
  const task = {
    ...released("music/task-succeeded"),
    ttl,
    owed: [],
    due: undefined,
    dueAt: undefined,
    outbox: undefined,
  };
  await putRow("tasks", task);

  expect(await listed({ sessionKey: `${long}a` })).toEqual(["a".repeat(32)]);
  expect(await listed({ sessionKey: long.slice(0, 200) })).toEqual([]);
  expect(await call("erase", { sessionKey: `${long}a` })).toMatchObject({ done: true, counts: { messages: 1 } });
  expect(await listed({})).toHaveLength(3);

  await stack.invoke("sweeper");
  expect(await listed({ sessionKey: "telegram:42" })).toEqual([rejected.messageId, sealed.messageId]);
  expect(await listed({ sessionKey: "telegram:42", since: "2026-01-01T00:00:31Z" })).toEqual([rejected.messageId]);
  expect(await listed({ until: "2026-01-01T01:00:30+01:00" })).toHaveLength(2);
  for (const sessionKey of ["telegram:42", `${long}b`, task.sessionKey]) await call("erase", { sessionKey });
  expect(leftIn(await everythingStored(stack))).toEqual([]);
});

test("erasing a tenant leaves none of its content, and all of another's", { timeout: 180_000 }, async () => {
  const manifest = (fields) => JSON.stringify({ SessionKey: "chat", ...fields });
  const theirs = await stack.upload("attachments/shared.wav", note);
  await stack.upload(
    "messages/other",
    manifest({ Tenant: "other", MediaPaths: [`attachments/shared.wav?versionId=${theirs}`] }),
  );
  await events(1);
  await atRest();
  const before = leftIn(await everythingStored(stack));

  const tenant = "secret 🦊#1";
  const ours = await stack.upload("attachments/shared.wav", note);
  const keyed = manifest({
    Tenant: tenant,
    Body: "secret",
    IdempotencyKey: "1",
    MediaPaths: [`attachments/shared.wav?versionId=${ours}`],
  });
  const first = await stack.upload("messages/secret", keyed);
  await events(1);
  await stack.upload("messages/secret", keyed);
  await stack.upload("attachments/secret-long.wav", await speech(12));
  await stack.upload("messages/secret-long", manifest({ Tenant: tenant, MediaPaths: ["attachments/secret-long.wav"] }));
  await stack.upload("attachments/secret-unread.wav", note);
  await stack.upload(
    "messages/secret-broken",
    manifest({ Tenant: tenant, Body: 7, MediaPaths: ["attachments/secret-unread.wav"] }).slice(0, -1),
  );
  const privateUrl = "urls/0b0e0c62-5f0e-4c53-9d0e-0a3f6f1b7c11";
  await stack.upload(privateUrl, `${vendor.url}/note.wav?token=secret`);
  await stack.upload(
    "messages/secret-url",
    manifest({ Tenant: tenant, MediaUrls: [`${vendor.url}/note.wav`], PrivateUrls: [privateUrl] }),
  );
  await stack.upload("attachments/secret.png", readFileSync(await fixture("photo.png")));
  await call(
    "music_generate",
    { prompt: "secret", model: "google/lyria-3-clip-preview", image: "attachments/secret.png" },
    { tenant, sessionKey: "chat" },
  );
  await events(4);
  await stack.s3.send(new DeleteObjectCommand({ Bucket: stack.inboxBucket, Key: "messages/secret-long" }));
  await atRest();

  expect(await listed({ sessionKey: "chat" })).toHaveLength(5);
  expect(await listed({ sessionKey: "chat", tenant })).toEqual(await listed({ tenant }));
  const page = await call("list_messages", { tenant, limit: 3 });
  expect(page.messages).toMatchObject([{ tenant }, { tenant }, { tenant }]);
  expect(await listed({ tenant, cursor: page.cursor })).toHaveLength(1);
  expect((await call("list_tasks", { tenant })).tasks).toHaveLength(1);
  expect((await call("erase", { messageId: page.messages[0].messageId }, { tenant: "other" })).counts.messages).toBe(0);

  expect(await call("erase", { tenant })).toMatchObject({ done: true, counts: { messages: 4, tasks: 1 } });
  const MessageBody = JSON.stringify({ formatVersion: 1, key: "messages/secret", versionId: first });
  const reads = () => stack.calls().filter((each) => each.function === "ingest" && each.action === "GetItem").length;
  const readsBefore = reads();
  await stack.sqs.send(new SendMessageCommand({ QueueUrl: stack.queueUrls.uploads, MessageBody }));
  await stack.waitFor("the redelivery", () => reads() > readsBefore);

  const after = await everythingStored(stack);
  expect(after.filter((each) => each.includes("secret"))).toEqual([]);
  expect(leftIn(after)).toEqual(before);
  expect(await call("erase", { tenant })).toEqual({
    done: true,
    counts: { messages: 0, tasks: 0, objects: 0, rows: 0 },
  });
  expect((await call("get_message", { messageId: page.messages[0].messageId })).error.reason).toBe("notFound");
  expect((await call("list_tasks", {})).tasks).toEqual([]);
});
