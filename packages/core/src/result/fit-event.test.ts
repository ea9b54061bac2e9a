import { expect, test } from "vitest";
import { MediaUnderstood } from "../events/message-events.ts";
import { fitUnderstood, maxEventBytes } from "./fit-event.ts";

const detailOf = (attachments, metadata = {}) => ({
  schemaVersion: 1,
  eventId: "e",
  messageId: "m",
  run: 1,
  input: { uri: "s3://inbox/messages/a", key: "messages/a" },
  context: { sessionKey: "telegram:42", metadata },
  body: attachments.map(({ text }) => text).join("\n"),
  statusLine: "",
  attachments,
  resultUri: "s3://results/a",
  expiresAt: "2026-01-01T00:00:00.000Z",
  truncated: false,
});
const attempt = { model: "m", outcome: "failed", message: "x".repeat(1000), durationMs: 1 };
const attachment = (index, text, attempts = [], uri = "s3://inbox/a") => ({
  index,
  uri,
  outcome: "ok",
  text,
  attempts,
});
const hundred = (make) => Array.from({ length: 100 }, (_, index) => make(index));

test("an event that fits is left as it is", () => {
  const detail = detailOf([attachment(0, "x".repeat(100_000))]);
  expect(fitUnderstood(detail)).toBe(detail);
});

test.for([
  ["long texts of wide characters", detailOf(hundred((index) => attachment(index, "😀".repeat(20_000))))],
  ["characters that JSON escapes", detailOf([attachment(0, `a${"\u0001".repeat(200_000)}`)])],
  ["thousands of attempts", detailOf([attachment(0, "Hi.", Array(2000).fill(attempt))])],
  ["long URLs", detailOf(hundred((index) => attachment(index, "Hi.", [], "語".repeat(2000))))],
  ["large metadata", detailOf([attachment(0, "Hi.")], { blob: "x".repeat(255_000) })],
])("an event with %s is cut to fit, and keeps its session and every attachment", ([, detail]) => {
  const json = JSON.stringify(fitUnderstood(detail));
  expect(Buffer.byteLength(json)).toBeLessThanOrEqual(maxEventBytes);
  expect(MediaUnderstood.parse(JSON.parse(json))).toMatchObject({
    truncated: true,
    context: { sessionKey: "telegram:42" },
    attachments: detail.attachments.map(({ index, text }) => ({ index, text: expect.stringContaining([...text][0]) })),
  });
});
