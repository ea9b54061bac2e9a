import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { GetObjectCommand } from "@aws-sdk/client-s3";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { afterAll, describe, expect, test } from "vitest";
import { fixture, generate } from "../support/fixtures.ts";
import { needShared, sharedPath } from "../support/shared.ts";
import { startTestStack } from "../support/stack.ts";
import { written } from "../support/written.ts";

// No keys and no config: the bucket, the queues, the real bundles, ffmpeg and whisper.cpp with its model.
const stack = await startTestStack();
afterAll(stack.stop);

const speechPath = (name) => join(import.meta.dirname, "../fixtures/speech", name);
const english = await readFile(speechPath("english.ogg"));

async function understand(key, body, metadata) {
  await stack.upload(key, body, metadata);
  return (await stack.nextEvent(({ detail }) => detail.input?.key === key, { timeoutMs: 110_000 })).detail;
}

async function read(uri) {
  const Key = uri.replace(`s3://${stack.resultsBucket}/`, "");
  return (await stack.s3.send(new GetObjectCommand({ Bucket: stack.resultsBucket, Key }))).Body.transformToString();
}

test("an English voice note comes back as a Media Understood event", async () => {
  const metadata = { "session-key": "telegram%3A42", channel: "telegram", "chat-type": "direct", "reply-to": "917" };
  const versionId = await stack.upload("uploads/note.oga", english, metadata);
  const event = await stack.nextEvent();
  const { transcript } = event.detail;

  expect(event).toMatchObject({ source: "mediabus", "detail-type": "Media Understood" });
  expect(transcript).toMatch(/weather is lovely today.*walk to the market/i);
  const uri = `s3://${stack.inboxBucket}/uploads/note.oga`;
  expect(MediaUnderstood.parse(event.detail)).toMatchObject({
    schemaVersion: 1,
    run: 1,
    input: { uri, key: "uploads/note.oga", versionId },
    context: { sessionKey: "telegram:42", channel: "telegram", chatType: "direct", metadata: { "reply-to": "917" } },
    body: `[Audio]\nTranscript:\n${transcript}`,
    commandBody: transcript,
    statusLine: "📎 Media: audio ok (parakeet)",
    truncated: false,
  });
  expect(event.detail.attachments).toMatchObject([
    { index: 0, uri, contentType: "audio/ogg", bytes: english.length, kind: "audio", outcome: "ok" },
  ]);
  expect(event.detail.attachments[0]).toMatchObject({
    text: transcript,
    language: "en",
    model: "parakeet",
    attempts: [{ model: "parakeet", outcome: "ok" }],
  });
  expect((Date.parse(event.detail.expiresAt) - Date.now()) / 86_400_000).toBeCloseTo(30, 1);
  expect(JSON.parse(await read(event.detail.resultUri))).toEqual(event.detail);
});

test("German stays German, and a caption becomes the command", async () => {
  const caption = encodeURIComponent("Hör mal");
  const detail = await understand("uploads/de", await readFile(speechPath("german.ogg")), { caption });
  expect(detail.transcript).toMatch(/heute ist ein schöner tag/i);
  expect(detail.attachments[0].language).toBe("de");
  expect(detail.body).toBe(`[Audio]\nUser text:\nHör mal\nTranscript:\n${detail.transcript}`);
  expect(detail.commandBody).toBe("Hör mal");
});

test("people's own voices are transcribed", async (context) => {
  needShared(context);
  const detail = await understand("uploads/jfk", await readFile(sharedPath("media/speech/en-jfk.wav")));
  expect(detail.transcript).toMatch(/ask not what your country can do for you/i);
});

test.for(["voice note (2)+é.ogg", "a+b%20c.ogg", "100%.ogg", "голос/语音 صوت.ogg", "a&b=c?d#e"])(
  "the key %s finds its object, and the forwarded note is not transcribed again",
  async (name) => {
    const { transcript, attachments } = await understand(`uploads/${name}`, english);
    expect(transcript).toMatch(/weather is lovely/i);
    expect(attachments[0]).toMatchObject({ uri: `s3://${stack.inboxBucket}/uploads/${name}`, cached: true });
  },
);

test("a long recording is split, and joined with no word lost or doubled", { timeout: 240_000 }, async () => {
  const sentences = ["english.ogg", "short.ogg"].flatMap((name) => ["-i", speechPath(name)]);
  const spacedOut =
    "[0]apad=whole_dur=24[a];[1]apad=whole_dur=24[b];[a][b]concat=v=0:a=1,aresample=16000,aloop=3:768000";
  const recording = await generate("four-rounds.flac", [...sentences, "-filter_complex", spacedOut]);
  const { transcript, attachments } = await understand("uploads/long", await readFile(recording));
  const [{ attempts, segments, subtitles }] = attachments;

  expect(transcript.match(/weather|market|please/gi).join(" ")).toBe(Array(4).fill("weather market please").join(" "));
  expect(attempts.at(-1).part).toBeGreaterThan(1);
  expect(segments.at(-1).end).toBeGreaterThan(168);
  expect(await read(subtitles.srt)).toMatch(/^1\n00:00:0\d,\d{3} --> /);
});

describe("bad input ends in an event with its reason", () => {
  const cutShort = async (name, bytes) => (await readFile(await fixture(name))).subarray(0, bytes);

  test.for([
    ["an empty file", async () => "", "tooSmall"],
    ["the first 500 bytes of a note", async () => english.subarray(0, 500), "tooSmall"],
    ["an M4A without its index", () => cutShort("voice.m4a", 5000), "unreadable"],
    ["silence", async () => readFile(await fixture("silence.wav")), "noSpeech"],
    ["binary junk", async () => "\x01\x02\x03".repeat(800), "unsupported"],
  ])("%s", async ([name, content, reason]) => {
    const detail = await understand(`uploads/${name}.ogg`, await content(), { caption: "hi" });
    expect(detail.attachments).toMatchObject([{ reason, message: expect.stringMatching(/\w/) }]);
    expect([detail.body, detail.transcript]).toEqual([
      expect.stringContaining(`hi\n\n[Not read: ${name}.ogg: `),
      undefined,
    ]);
  });

  test("a note that is cut short gives the words that are whole, and its losses", async () => {
    const [attachment] = (await understand("uploads/half", english.subarray(0, english.length * 0.8))).attachments;
    expect(attachment).toMatchObject({
      text: expect.stringMatching(/^The weather is lovely today(, so( we)?)?$/),
      losses: [{ code: "damaged" }, { code: "unreadSound" }],
    });
  });
});

test("a screenshot comes back with its text, and no guess at what it shows", async () => {
  const { path } = await written([{ text: "Your card was declined" }]);
  const [attachment] = (await understand("uploads/screenshot.png", await readFile(path))).attachments;
  expect(attachment).toMatchObject({ outcome: "ok", model: "picture", ocr: { text: "Your card was declined" } });
  expect(attachment.text).toBe("Text in the image:\nYour card was declined");
});

test("a folder marker and a file under attachments/ are no messages", async () => {
  const before = stack.events.length;
  await stack.upload("uploads/folder/", "");
  await stack.upload("attachments/note.ogg", english);
  await understand("uploads/after", english);
  await understand("uploads/and after", english);
  expect(stack.events.slice(before).map(({ detail }) => detail.input.key)).toEqual([
    "uploads/after",
    "uploads/and after",
  ]);
});
