import { afterAll, expect, test, vi } from "vitest";
import { startVendorServer } from "../../../test/support/vendor-server.ts";
import { connect } from "./connect.ts";

// It takes every upload, and refuses every call.
const refusal = { isError: true, text: "", details: { error: { reason: "badRequest", message: "Refused." } } };
const aws = await startVendorServer(({ method }) => (method === "PUT" ? {} : { json: refusal }));
afterAll(aws.stop);
const credentials = { accessKeyId: "dummy", secretAccessKey: "dummy" };
const stack = { inboxBucket: "inbox", apiFunction: "api", region: "us-east-1", endpoint: aws.url, credentials };
const client = await connect(stack);
const bytes = new Uint8Array(1);
const jazz = { prompt: "jazz" };

async function warningsOf(use) {
  using emit = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  await Promise.try(use).catch((error) => expect(error.message).toBe("Refused."));
  return emit.mock.calls.map(([message]) => message);
}

test.each([
  ["connect", "endpoint", () => connect({ ...stack, endPoint: "" })],
  ["upload", "sessionKey", () => client.upload(bytes, { sessionkey: "a" })],
  ["send", "caption", () => client.send({ attachments: [bytes], captoin: "a" })],
  ["waitForResult", "timeoutSeconds", () => client.waitForResult("id", { timeoutSecond: 1 })],
  ["presignUpload", "filename", () => client.presignUpload({ fileName: "a" })],
  ["messageIdOf", "versionId", () => client.messageIdOf({ key: "a", VersionId: "1", url: "" })],
  ["call", "arguments", () => client.call({ operation: "a", argument: {} })],
  ["call", "sessionKey", () => client.call({ operation: "a", context: { sesionKey: "a", newer: 1 } })],
  ["music.generate", "sessionKey", () => client.music.generate(jazz, { sessionKye: "a" })],
  ["music.generate", "requestId", () => client.music.generate(jazz, {}, { requestID: "a" })],
])("%s warns of a slip for %s, once, and goes on", async (name, meant, use) => {
  expect(await warningsOf(() => Promise.try(use).finally(use))).toEqual([
    expect.stringMatching(`^${name}\\(\\).* Did you mean "${meant}"`),
  ]);
});

test("an option that is like none is told the choices, and its value is not shown", async () => {
  const [warning] = await warningsOf(() => client.upload(bytes, { chatId: "private" }));
  expect(warning).toMatch(/"chatId"\. Use one of: caption, sessionKey/);
  expect(warning).not.toContain("private");
  expect(await warningsOf(() => client.upload(bytes, "a caption"))).toEqual([expect.stringContaining("as an object")]);
});

test.each([
  () => connect({ ...stack, busName: "bus", dashboardUrl: "" }),
  () => client.send({ attachments: [bytes], caption: "a", activeModel: "a/b", metadata: { anyName: 1 } }),
  () => client.music.generate(jazz, { session_key: "a", channel: "b" }, { requestId: "c" }),
  () => client.upload(bytes, null),
])("what works is not warned of (%#)", async (use) => expect(await warningsOf(use)).toEqual([]));

test.each([
  () => client.send({ attachments: [], caption: "a\ud83d", metadata: { "b\ud83d": ["c\ud83d"] } }),
  () => client.music.generate({ prompt: "a\ud83d" }, { metadata: { "b\ud83d": ["c\ud83d"] } }),
])("half of a character is sent as U+FFFD (%#)", async (use) => {
  await warningsOf(use);
  expect(
    aws.requests
      .at(-1)
      .body.toString()
      .match(/\w\ufffd/g),
  ).toEqual(["a\ufffd", "b\ufffd", "c\ufffd"]);
});
