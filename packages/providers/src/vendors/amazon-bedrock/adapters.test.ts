import { createHash, createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { fixture, localFile } from "../../../../../test/support/fixtures.ts";
import { lossOf } from "../../../../../test/support/losses.ts";
import { callAdapter, sampleOf } from "../../../../../test/support/vendor-call.ts";
import { entryFor, messageFacts, readerWith, readThrough } from "../../../../../test/support/vendor-reader.ts";
import { vendorReplies } from "../../../../../test/support/vendor-replies.ts";
import { startVendorServer } from "../../../../../test/support/vendor-server.ts";
import { replyOf } from "../../http/reply.ts";

// The credentials are the test suite's dummies.
const provider = "amazon-bedrock";
afterEach(() => void vi.unstubAllEnvs());

async function readByRole(kind, path, reply) {
  await using vendor = await startVendorServer(() => reply);
  const outcome = await readThrough(entryFor(kind, { provider, baseUrl: vendor.url }), path);
  return { outcome, requests: vendor.requests };
}

/** Signature Version 4, worked out from what arrived, as AWS would. */
function signatureOf({ path, headers, body }, secret) {
  const [, scope, names] = /Credential=\w+\/(\S+), SignedHeaders=(\S+),/.exec(headers.authorization);
  const hash = (data) => createHash("sha256").update(data).digest("hex");
  const lines = names.split(";").map((name) => `${name}:${headers[name]}`);
  const canonical = ["POST", path.replaceAll("%", "%25"), "", ...lines, "", names, hash(body)].join("\n");
  const signed = ["AWS4-HMAC-SHA256", headers["x-amz-date"], scope, hash(canonical)].join("\n");
  const hmac = (key, text) => createHmac("sha256", key).update(text).digest();
  return [...scope.split("/"), signed].reduce(hmac, `AWS4${secret}`).toString("hex");
}

test.for([
  ["image", { format: "jpeg" }],
  ["video", { format: "mp4" }],
  ["document", { format: "pdf", name: "document" }],
])("with no key, a request for %s is signed with the role's credentials", async ([kind, block]) => {
  vi.stubEnv("AWS_SESSION_TOKEN", "session");
  const { outcome, requests } = await readByRole(kind, await sampleOf(kind));
  const [request] = requests;

  expect(outcome).toMatchObject({ text: "A red square.", usage: { inputTokens: 120, outputTokens: 8 } });
  expect(request.path).toBe("/model/global.amazon.nova-2-lite-v1%3A0/converse");
  expect(request.headers.authorization).toContain("/us-east-1/bedrock/aws4_request");
  expect(request.headers.authorization).toContain(`Signature=${signatureOf(request, "test")}`);
  expect(request.headers["x-amz-security-token"]).toBe("session");
  expect(request.json().messages[0].content).toMatchObject([
    { [kind]: block },
    { text: expect.stringContaining(kind) },
  ]);
});

test("a document is sent as it is, with no cap of ours on the answer", async () => {
  const path = await sampleOf("document");
  const { messages, inferenceConfig } = (await readByRole("document", path)).requests[0].json();
  expect([messages[0].content[0].document.source.bytes, inferenceConfig]).toEqual([readFileSync(path, "base64"), {}]);
});

test.for([
  [{ bytes: 4_500_001 }, "tooLarge"],
  [{ contentType: "application/epub+zip" }, "unsupported"],
])("a document with %j is %s without a call", async ([facts, reason]) => {
  await using vendor = await startVendorServer();
  await using media = await readerWith().open(
    { ...(await localFile(await sampleOf("document"))), ...facts },
    "document",
  );
  const entry = entryFor("document", { provider, baseUrl: vendor.url });
  await expect(media.read(entry, messageFacts)).rejects.toMatchObject({ reason });
  expect(vendor.requests).toEqual([]);
});

test("a video's sound, which it does not hear, is said to be missing", async () => {
  const lossesOf = async (name) => (await readByRole("video", await fixture(name))).outcome.losses;
  expect(await lossesOf("video.mp4")).toEqual([lossOf("unreadSound", "sound was not heard")]);
  expect(await lossesOf("mute-video.mp4")).toBeUndefined();
});

test("an error that quotes the session's token does not repeat it", async () => {
  vi.stubEnv("AWS_SESSION_TOKEN", "planted-session");
  const denied = { status: 403, json: { Message: "No such token: planted-session" } };
  const { outcome } = await readByRole("image", await sampleOf("image"), denied);
  expect(outcome).toMatchObject({
    reason: "auth",
    message: "HTTP 403: No such token: [redacted]. Check the entry's credentials.",
  });
});

test("with no credentials it says so, and sends nothing", async () => {
  vi.stubEnv("AWS_ACCESS_KEY_ID", undefined);
  expect(await readByRole("image", await sampleOf("image"))).toMatchObject({
    outcome: { reason: "noKey" },
    requests: [],
  });
});

test.for([
  [{}, "eu-west-1"],
  [{ baseUrl: "https://bedrock-runtime.ap-south-1.amazonaws.com" }, "ap-south-1"],
  [{ model: "arn:aws:bedrock:us-west-2:111122223333:application-inference-profile/abc" }, "us-west-2"],
])("in eu-west-1, an entry with %j is addressed to and signed for %s", async ([settings, region]) => {
  vi.stubEnv("AWS_REGION", "eu-west-1");
  // Nothing is sent: this takes the place of the network.
  const send = vi.fn(async () => replyOf(200, {}, Buffer.from(JSON.stringify(vendorReplies.bedrock("A").json))));
  await callAdapter("image", { provider, ...settings }, { key: undefined, http: { send } });
  const [{ url, headers }] = send.mock.lastCall;
  expect(new URL(url).origin).toBe(`https://bedrock-runtime.${region}.amazonaws.com`);
  expect(headers.authorization).toContain(`/${region}/bedrock/`);
});
