import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
import { keyedIdOf } from "@mediabus/core/intake/identity";
import { expect, test } from "vitest";
import { startVendorServer } from "../../../test/support/vendor-server.ts";
import { connect } from "./connect.ts";

const current = { json: { text: "", details: { features: ["tenants"] } } };
const older = { json: { isError: true, text: "", details: { error: { reason: "badRequest", message: "Unknown." } } } };
const file = new Uint8Array([1]);

/** A client of a stand-in for AWS, whose `api` function gives this answer. */
async function clientOf(answer) {
  const aws = await startVendorServer(({ method }) => (method === "POST" ? answer() : {}));
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const stack = { inboxBucket: "inbox", apiFunction: "api", region: "us-east-1", endpoint: aws.url, credentials };
  const sent = (wanted) => aws.requests.filter(({ method }) => method === wanted);
  return { ...(await connect(stack)), sent, [Symbol.asyncDispose]: aws.stop };
}

/** The id that ingest would give the object in this request. */
function idAtIngest({ path, headers, body }) {
  const named = Object.entries(headers).filter(([name]) => name.startsWith("x-amz-meta-"));
  const metadata = Object.fromEntries(named.map(([name, value]) => [name.replace("x-amz-meta-", ""), value]));
  const bytes = Buffer.from(body);
  const stored = { metadata, bytes: bytes.length, read: async () => bytes };
  return keyedIdOf({ key: path.replace("/inbox/", "") }, stored, "inbox");
}

test("an older stack is sent nothing that it would ignore, until it is upgraded", async () => {
  let answer = older;
  await using client = await clientOf(() => answer);
  const tenant = "acme";

  for (const attempt of [
    () => client.upload(file, { tenant }),
    () => client.send({ attachments: [file, file], idempotencyKey: "1" }),
    () => client.presignUpload({ options: { audio: { words: true } } }),
    () => client.music.generate({ prompt: "jazz" }, { tenant }),
    () => client.music.status("chat", { tenant }),
    () => client.call({ operation: "session_hint", context: { tenant } }),
  ]) {
    await expect(attempt()).rejects.toMatchObject({ reason: "unsupported" });
  }
  expect(client.sent("PUT")).toEqual([]);
  expect(new Set(client.sent("POST").map(({ json }) => json().operation))).toEqual(new Set(["list_features"]));

  answer = current;
  await client.upload(file, { tenant });
  expect(client.sent("PUT")).toHaveLength(1);
});

test("the stack is asked once, and not at all for a plain message", async () => {
  await using client = await clientOf(() => current);

  await client.upload(file);
  expect(client.sent("POST")).toEqual([]);
  await Promise.all(["a", "b", "c"].map((tenant) => client.upload(file, { tenant })));
  await client.upload(file, { tenant: "d" });
  expect(client.sent("POST")).toHaveLength(1);
});

test.for([
  [{ tenant: "" }, /^tenant must not be empty/],
  [{ tenant: "x".repeat(129) }, /^tenant .*128/],
  [{ idempotencyKey: " " }, /^idempotencyKey must not be empty/],
  [{ options: { audio: { baseUrl: "https://a.example" } } }, /^options\.audio .*baseUrl/],
])("%j is refused before anything is sent", async ([fields, message]) => {
  await using client = await clientOf(() => current);

  await expect(client.upload(file, fields)).rejects.toThrow(message);
  expect(client.sent("PUT")).toEqual([]);
});

test.for([
  { idempotencyKey: " padded\n" },
  { idempotencyKey: "half \ud83d", tenant: " Ünï 100%41 " },
  { idempotencyKey: 917, tenant: 42 },
  { idempotencyKey: "=?utf-8?q?a?=", tenant: null },
])("%j gives the id that ingest gives, as an upload and as a manifest", async (fields) => {
  await using client = await clientOf(() => current);

  for (const attachments of [[file], [file, file]]) {
    const { messageId } = await client.send({ ...fields, attachments });

    expect(messageId).toBe(await idAtIngest(client.sent("PUT").at(-1)));
    expect(client.messageIdOf(fields)).toBe(messageId);
  }
});

test("a manifest that will be rejected has its object's id, so that waiting for it ends", async () => {
  await using client = await clientOf(() => current);

  const { messageId, key } = await client.upload(file, { idempotencyKey: "1", caption: "x".repeat(300_000) });

  expect(messageId).toBe(messageIdOf("inbox", key, undefined));
  expect(messageId).not.toBe(keyedMessageIdOf("inbox", {}, "1"));
});
