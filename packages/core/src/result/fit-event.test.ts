import { expect, test } from "vitest";
import { MediaUnderstood } from "../events/message-events.ts";
import { fitUnderstood, maxEventBytes } from "./fit-event.ts";

const detailOf = (attachments, metadata = {}) => ({
  schemaVersion: 1,
  eventId: "e",
  messageId: "m",
  run: 1,
  input: { uri: "s3://inbox/messages/a", key: "messages/a" },
  context: { tenant: "acme", sessionKey: "telegram:42", metadata },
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
  kind: "document",
  outcome: "ok",
  text,
  attempts,
});
const fitted = (detail) => fitUnderstood(detail, { selected: [...detail.attachments.keys()] });
const wordy = { filename: "語".repeat(255), losses: Array(50).fill({ code: "cut", message: "語".repeat(100) }) };
const hundred = (make) => Array.from({ length: 100 }, (_, index) => make(index));

test("an event that fits is left as it is", () => {
  const detail = detailOf([attachment(0, "x".repeat(100_000))]);
  expect(fitted(detail)).toBe(detail);
});

test.for([
  ["long texts of wide characters", detailOf(hundred((index) => attachment(index, "😀".repeat(20_000))))],
  ["characters that JSON escapes", detailOf([attachment(0, `a${"\u0001".repeat(200_000)}`)])],
  ["thousands of attempts", detailOf([attachment(0, "Hi.", Array(2000).fill(attempt))])],
  ["long URLs", detailOf(hundred((index) => attachment(index, "Hi.", [], "語".repeat(2000))))],
  ["long names and many losses", detailOf(hundred((index) => ({ ...attachment(index, "Hi."), ...wordy })))],
  ["large metadata", detailOf([attachment(0, "Hi.")], { blob: "x".repeat(255_000) })],
])("an event with %s is cut to fit, and keeps its owner and every attachment", ([, detail]) => {
  const json = JSON.stringify(fitted(detail));
  expect(Buffer.byteLength(json)).toBeLessThanOrEqual(maxEventBytes);
  expect(MediaUnderstood.parse(JSON.parse(json))).toMatchObject({
    truncated: true,
    context: { tenant: "acme", sessionKey: "telegram:42" },
    attachments: detail.attachments.map(({ index, text }) => ({ index, text: expect.stringContaining([...text][0]) })),
  });
});

test("metadata that leaves no room goes, and costs the text nothing", () => {
  const text = "Word. ".repeat(1000).trim();
  expect(fitted(detailOf([attachment(0, text)], { blob: "x".repeat(255_000) })).attachments[0].text).toBe(text);
});

test("the body of a cut event closes each document, says that it is cut, and still names what was not read", () => {
  const locked = { ...attachment(2), outcome: "failed", reason: "encrypted", filename: "locked.pdf" };
  const { body, attachments } = fitted(detailOf([attachment(0, "x".repeat(200_000)), attachment(1, "Short."), locked]));
  expect(body.replace(/<<<.*>>>/g, "…").replace(/x{9,}/, "x")).toBe(
    "[Document 1/3]\nText:\n…\nx\n…\n[Incomplete: Only the first 62500 characters are given here.]\n\n" +
      "[Document 2/3]\nText:\n…\nShort.\n…\n\n[Not read: locked.pdf: it needs a password]",
  );
  expect(attachments.map(({ partial }) => partial)).toEqual([true, undefined, undefined]);
});
