import { randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, describe, expect, test } from "vitest";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { vendorError, vendorReplies, vendorText } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const { transcript, description } = vendorText;
const keys = { OPENAI_API_KEY: "planted-openai-key", GROQ_API_KEY: "planted-groq-key" };

const vendor = await startVendorServer();
const slowHost = Promise.withResolvers();
const files = await startVendorServer(async ({ path }) =>
  path === "/gone"
    ? { status: 404 }
    : path === "/slow"
      ? slowHost.promise
      : { body: await readFile(await fixture("voice.ogg")) },
);
const stack = await startTestStack({
  keys,
  config: {
    models: { providers: { openai: { baseUrl: vendor.url }, groq: { baseUrl: vendor.url } } },
    tools: {
      media: {
        reuse: false,
        urls: { allowHosts: ["127.0.0.1"] },
        image: { models: [{ provider: "openai", model: "eyes" }] },
        audio: {
          echoTranscript: true,
          attachments: { mode: "all", maxAttachments: 3 },
          scope: { rules: [{ action: "deny", match: { chatType: "group" } }] },
          localFallback: false,
          models: [
            { provider: "openai", model: "ears" },
            { provider: "groq", model: "spare" },
          ],
        },
      },
    },
  },
});
afterAll(() => Promise.all([stack.stop(), vendor.stop(), files.stop()]));

async function attach(name) {
  const key = `attachments/${randomUUID()}`;
  await stack.upload(
    key,
    name ? await readFile(await fixture(name)) : (await readFile(await fixture("voice.ogg"))).subarray(0, 500),
  );
  return key;
}

async function send(manifest, type = "Media Understood") {
  const key = `messages/${randomUUID()}.json`;
  await stack.upload(key, typeof manifest === "string" ? manifest : JSON.stringify(manifest));
  return (await stack.nextEvent((event) => event["detail-type"] === type && event.detail.input.key === key)).detail;
}

test("a message's attachments are joined into one event, whatever they are declared to be", async () => {
  const names = ["voice.mp4", "photo.png", undefined, "voice.aac", "photo.jpg", "video.mp4"];
  const detail = await send({
    Body: "what is this?",
    MediaPaths: await Promise.all(names.map(attach)),
    MediaTypes: ["video/mp4", "image/jpeg", "Audio/Ogg; codecs=opus"],
    MediaFilenames: [null, null, "stub.ogg"],
    Metadata: { replyTo: "917", constructor: { deep: [1.5, null] } },
  });

  expect(detail.body.split("\n\n")).toEqual([
    "User text:\nwhat is this?",
    `[Image 1/2]\nDescription:\n${description}`,
    expect.stringMatching(/^\[Image 2\/2\]\nDescription:\n.*\bred\b/),
    `[Audio 1/3]\nTranscript:\n${transcript}`,
    `[Audio 3/3]\nTranscript:\n${transcript}`,
    `[Video]\nDescription:\n${description}\nSpeech: ${transcript}`,
    "[Not read: stub.ogg: it is empty]",
  ]);
  expect(detail.attachments.map(({ reason }) => reason)).toEqual([
    undefined,
    undefined,
    "tooSmall",
    undefined,
    undefined,
    undefined,
  ]);
  expect([1, 4].map((index) => detail.attachments[index].model)).toEqual(["openai/eyes", "picture"]);
  expect(detail.attachments[5]).toMatchObject({
    transcript,
    attempts: [{ route: "frames" }, { route: "sound" }, { route: "frames", model: "picture", reason: "empty" }],
  });
  expect(detail.statusLine).toBe(
    "📎 Media: image ok (openai/eyes, picture) · audio 2/3 ok (openai/ears) · video ok (openai/eyes + openai/ears)",
  );
  expect(detail.context.metadata).toEqual({ replyTo: "917", constructor: { deep: [1.5, null] } });

  const echo = await stack.nextEvent((event) => event.detail.messageId === detail.messageId);
  expect(echo).toMatchObject({
    "detail-type": "Transcript Echo Requested",
    detail: { text: `📝 "${detail.transcript}"` },
  });
});

test("a failed entry passes on to the next, and usage is recorded and measured", async () => {
  const { json } = vendorReplies.openAiTranscription(transcript);
  vendor.next(vendorError(401, "Wrong key"), { json: { ...json, usage: { type: "duration", seconds: 3 } } });
  const [{ attempts }] = (await send({ MediaPaths: [await attach("voice.ogg")] })).attachments;
  expect(attempts).toMatchObject([
    { model: "openai/ears", outcome: "failed", reason: "auth" },
    { model: "groq/spare", outcome: "ok", usage: { audioSeconds: 3 } },
  ]);
  const metrics = stack
    .logs("audio-worker")
    .split("\n")
    .filter((line) => line.includes('"_aws"'))
    .map((line) => JSON.parse(line));
  expect(metrics).toContainEqual(expect.objectContaining({ stage: "local", model: "groq/spare", AudioSeconds: 3 }));
  expect(metrics).toContainEqual(expect.objectContaining({ stage: "local", ProviderFailures: 1 }));
});

describe("a URL", () => {
  test("is fetched once, also across a retry", async () => {
    const { messageId, attachments } = await send({ MediaUrls: [`${files.url}/once`] });
    await stack.invoke("api", { operation: "retry_message", arguments: { messageId } });
    const again = await stack.nextEvent(
      ({ detail }) => detail.messageId === messageId && detail.run === 2 && detail.body,
    );
    expect([attachments[0].text, again.detail.transcript]).toEqual([transcript, transcript]);
    expect(files.requests.filter(({ path }) => path === "/once")).toHaveLength(1);
  });

  test("that hangs holds up neither an upload nor another URL", async () => {
    const hanging = [];
    for (const count of [1, 2]) {
      hanging.push(send({ MediaUrls: [`${files.url}/slow`] }));
      await stack.waitFor("the request", () => files.requests.filter(({ path }) => path === "/slow").length === count);
    }
    expect((await send({ MediaPaths: [await attach("voice.ogg")] })).transcript).toBe(transcript);
    expect((await send({ MediaUrls: [`${files.url}/quick`] })).transcript).toBe(transcript);
    slowHost.resolve({ status: 404 });
    for (const { attachments } of await Promise.all(hanging)) expect(attachments[0].reason).toBe("notFound");
  });

  test("is not fetched for a chat that is out of scope", async () => {
    const detail = await send({ MediaUrls: [`${files.url}/denied`], MediaTypes: ["audio/ogg"], ChatType: "group" });
    expect(detail.statusLine).toBe("📎 Media: audio skipped (scope)");
    expect(files.requests.map(({ path }) => path)).not.toContain("/denied");
  });

  test("that is gone or private, or a path outside attachments/, has its reason and blocks nothing", async () => {
    const detail = await send({
      MediaUrls: [`${files.url}/gone`, files.url.replace("127.0.0.1", "localhost"), null, `${files.url}/fine`],
      MediaPaths: [null, null, "uploads/someone-elses.ogg"],
    });
    expect(detail.attachments.map(({ outcome }) => outcome)).toEqual(["failed", "failed", "failed", "ok"]);
    expect(detail.attachments.slice(0, 2).map(({ reason }) => reason)).toEqual(["notFound", "blockedUrl"]);
  });
});

describe("a key that several chats write to", () => {
  const sizes = [101, 102, 103, 104, 105, 106];
  const bytesRead = async (sending) => (await Promise.all(sending)).map(({ attachments }) => attachments[0].bytes);

  test("gives each chat its own file", async () => {
    const key = "attachments/voice.ogg";
    for (const size of sizes) {
      await stack.upload(key, Buffer.alloc(size));
      await stack.upload(`messages/shared-${size}`, JSON.stringify({ MediaPaths: [key] }));
      // The emulator's times are in milliseconds, and a tie would be ambiguous.
      await sleep(2);
    }
    const events = sizes.map((size) => stack.nextEvent(({ detail }) => detail.input.key === `messages/shared-${size}`));
    expect(await bytesRead(events.map(async (event) => (await event).detail))).toEqual(sizes);
  });

  test("gives the version that a path names", async () => {
    const paths = [];
    for (const size of sizes)
      paths.push(`attachments/named?versionId=${await stack.upload("attachments/named", Buffer.alloc(size))}`);
    expect(await bytesRead(paths.map((path) => send({ MediaPaths: [path] })))).toEqual(sizes);
  });
});

test("half a character in a caption or in metadata is replaced in the event", async () => {
  const detail = await send({ Body: "a\ud83d \\ud83d 😀", Metadata: { "\udc00": ["\ud800"] } });
  expect(detail).toMatchObject({ body: "a\ufffd \\ud83d 😀", context: { metadata: { "\ufffd": ["\ufffd"] } } });
});

test("a rejected manifest says which chat it came from", async () => {
  const { context } = await send({ SessionKey: "tg:42", MediaPahts: [], Metadata: { id: 7 } }, "Input Rejected");
  expect(context).toEqual({ sessionKey: "tg:42", metadata: { id: 7 } });
});

test("a message with no attachments still has its event", async () => {
  expect(await send({ Body: "just words" })).toMatchObject({ body: "just words", attachments: [] });
});

test.for([
  ["broken JSON", "{ MediaPaths: [", "badRequest"],
  ["an empty file", "", "badRequest"],
  ["20 MB", JSON.stringify({ Body: "x".repeat(20e6) }), "tooLarge"],
  ["101 attachments", JSON.stringify({ MediaPaths: Array(101).fill("attachments/a") }), "tooLarge"],
  ["deep nesting", `{"Metadata":{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}}`, "tooLarge"],
])("a manifest of %s is rejected with its cause", async ([, manifest, reason]) => {
  expect(await send(manifest, "Input Rejected")).toMatchObject({ reason, message: expect.stringMatching(/manifest/i) });
});

test("no key, URL credential or user's word reaches a log, and no key or credential an event or a row", async () => {
  vendor.next(
    vendorError(401, `Incorrect API key provided: ${keys.OPENAI_API_KEY}`),
    vendorReplies.openAiTranscription("private-speech"),
  );
  const { host } = new URL(files.url);
  const detail = await send({
    Body: "private-caption",
    SessionKey: "private-session",
    MediaUrls: ["private-name", "gone"].map(
      (path) => `http://user:planted-password@${host}/${path}?token=planted-token`,
    ),
  });
  await send('{ "Body": private-words }', "Input Rejected");
  expect(detail.transcript).toBe("private-speech");

  const rows = await Promise.all(
    Object.values(stack.tables).map((TableName) => stack.dynamodb.send(new ScanCommand({ TableName }))),
  );
  expect(stack.logs()).toContain(detail.messageId);
  expect(stack.logs()).not.toMatch(/planted-|private-/);
  expect(JSON.stringify([stack.events, rows])).not.toContain("planted-");
});
