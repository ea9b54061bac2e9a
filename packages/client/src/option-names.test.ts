import { afterAll, expect, test } from "vitest";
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

test.each([
  ["connect", "endpoint", () => connect({ ...stack, endPoint: "" })],
  ["connect", "url", () => connect({ URL: aws.url })],
  ["connect", "key", () => connect({ url: aws.url, keys: "" })],
  ["upload", "sessionKey", () => client.upload(bytes, { sessionkey: "a" })],
  ["upload", "tenant", () => client.upload(bytes, { tenantId: "a" })],
  ["send", "caption", () => client.send({ attachments: [bytes], captoin: "a" })],
  ["waitForResult", "timeoutSeconds", () => client.waitForResult("id", { timeoutSecond: 1 })],
  ["presignUpload", "filename", () => client.presignUpload({ fileName: "a" })],
  ["presignDownload", "expiresInSeconds", () => client.presignDownload("a", { expireInSeconds: 1 })],
  ["messageIdOf", "versionId", () => client.messageIdOf({ key: "a", VersionId: "1", url: "" })],
  ["subscribe", "types", () => client.subscribe({ name: "a", type: "Input Rejected" })],
  ["erase", "signal", () => client.erase({ tenant: "a" }, { singal: null })],
  ["call", "arguments", () => client.call({ operation: "a", argument: {} })],
  ["music.generate", "requestId", () => client.music.generate({ prompt: "jazz" }, {}, { requestID: "a" })],
])("%s refuses a slip for %s, and sends nothing", async (name, meant, use) => {
  const message = expect.stringMatching(`^${name}\\(\\).* Did you mean "${meant}"`);

  await expect(Promise.try(use)).rejects.toMatchObject({ reason: "badRequest", message });
  expect(aws.requests).toEqual([]);
});

test("an option that is like none is told the choices, and its value is not shown", async () => {
  await expect(client.upload(bytes, { colour: "private" })).rejects.toThrow(
    /^(?!.*private).*"colour"\. Use one of: cap/,
  );
  await expect(client.upload(bytes, "a caption")).rejects.toThrow("as an object");
});

const outputs = { httpUrl: "", stage: "a", alarmTopicArn: "", dashboard: "", uploaderPolicy: "", subscriberPolicy: "" };

test.each([
  () => connect({ ...stack, ...outputs }),
  () => client.send({ attachments: [bytes], caption: "a", activeModel: "a/b", metadata: { anyName: 1 } }),
  () => client.upload(bytes, null),
])("what is right is taken (%#)", (use) => expect(use()).resolves.toBeDefined());

test.each([
  () => client.send({ attachments: [], caption: "a\ud83d", metadata: { "b\ud83d": ["c\ud83d"] } }),
  () => client.music.generate({ prompt: "a\ud83d" }, { metadata: { "b\ud83d": ["c\ud83d"] } }),
])("half of a character is sent as U+FFFD (%#)", async (use) => {
  await use().catch((error) => expect(error.message).toBe("Refused."));
  expect(
    aws.requests
      .at(-1)
      .body.toString()
      .match(/\w\ufffd/g),
  ).toEqual(["a\ufffd", "b\ufffd", "c\ufffd"]);
});
