import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
import { readSent } from "@mediabus/core/intake/sent";
import { expect, test } from "vitest";
import { startVendorServer } from "../../../../test/support/vendor-server.ts";
import { connect } from "../connect.ts";

const file = new Uint8Array([1]);

/** A client of a stand-in for S3. */
async function clientOf() {
  const aws = await startVendorServer(() => ({}));
  const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
  const stack = { inboxBucket: "inbox", apiFunction: "api", region: "us-east-1", endpoint: aws.url, credentials };
  const sent = (wanted) => aws.requests.filter(({ method }) => method === wanted);
  return { ...(await connect(stack)), sent, [Symbol.asyncDispose]: aws.stop };
}

/** The id that ingest would give the object in this request. */
async function idAtIngest({ path, headers, body }) {
  const named = Object.entries(headers).filter(([name]) => name.startsWith("x-amz-meta-"));
  const metadata = Object.fromEntries(named.map(([name, value]) => [name.replace("x-amz-meta-", ""), value]));
  const bytes = Buffer.from(body);
  const stored = { metadata, bytes: bytes.length, read: async () => bytes };
  const { manifest } = await readSent({ key: path.replace("/inbox/", "") }, stored);
  return keyedMessageIdOf("inbox", manifest.context, manifest.idempotencyKey);
}

test.for([
  [{ tenant: "" }, /^tenant must not be empty/],
  [{ tenant: "x".repeat(129) }, /^tenant .*128/],
  [{ idempotencyKey: " " }, /^idempotencyKey must not be empty/],
  [{ options: { audio: { baseUrl: "https://a.example" } } }, /^options\.audio .*baseUrl/],
])("%j is refused before anything is sent", async ([fields, message]) => {
  await using client = await clientOf();

  await expect(client.upload(file, fields)).rejects.toThrow(message);
  expect(client.sent("PUT")).toEqual([]);
});

test.for([
  { idempotencyKey: " padded\n" },
  { idempotencyKey: "half \ud83d", tenant: " Ünï 100%41 " },
  { idempotencyKey: 917, tenant: 42 },
  { idempotencyKey: "1", sessionKey: " chat é\n" },
  { idempotencyKey: "1", sessionKey: 42 },
  { idempotencyKey: "=?utf-8?q?a?=", tenant: null },
])("%j gives the id that ingest gives, as an upload and as a manifest", async (fields) => {
  await using client = await clientOf();

  for (const attachments of [[file], [file, file]]) {
    const { messageId } = await client.send({ ...fields, attachments });

    expect(messageId).toBe(await idAtIngest(client.sent("PUT").at(-1)));
    expect(client.messageIdOf(fields)).toBe(messageId);
  }
});

test("a manifest that will be rejected has its object's id, so that waiting for it ends", async () => {
  await using client = await clientOf();

  const { messageId, key } = await client.upload(file, { idempotencyKey: "1", caption: "x".repeat(300_000) });

  expect(messageId).toBe(messageIdOf("inbox", key, undefined));
  expect(messageId).not.toBe(keyedMessageIdOf("inbox", {}, "1"));
});

test("only a URL with something to hide is kept out of the manifest", async () => {
  await using client = await clientOf();
  const [plain, secret] = ["https://files.example/a.ogg", "https://files.example/b.ogg?token=planted"];

  await client.send({ attachments: [plain, secret] });

  const [stored, manifest] = client.sent("PUT");
  expect(stored.body.toString()).toBe(secret);
  expect(manifest.json()).toMatchObject({
    MediaUrls: [plain, "https://files.example/b.ogg"],
    PrivateUrls: [null, stored.path.replace("/inbox/", "")],
  });
});
