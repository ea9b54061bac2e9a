import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { afterAll, expect, test } from "vitest";
import { line, pdfOf, scanned } from "../support/documents/pdf.ts";
import { startTestStack } from "../support/stack.ts";

// No keys: the real bundles, the parser's process and OCR. A part has time for five scans.
const stack = await startTestStack({ config: { tools: { media: { document: { timeoutSeconds: 75 } } } } });
afterAll(stack.stop);

async function understand(key, pages) {
  await stack.upload(key, pdfOf(await Promise.all(pages)), { caption: "hi" });
  const { detail } = await stack.nextEvent(({ detail }) => detail.input?.key === key, { timeoutMs: 280_000 });
  return MediaUnderstood.parse(detail);
}

test("a PDF's text comes last in the body, and is no command", async () => {
  const { attachments, body, commandBody, transcript } = await understand("uploads/a", [line("See you at noon.")]);
  expect(attachments).toMatchObject([
    { kind: "document", outcome: "ok", model: "document", text: "See you at noon.", pageCount: 1 },
  ]);
  expect(body).toMatch(/\[Document: a\].*untrusted.*See you at noon\./is);
  expect([commandBody, transcript, attachments[0].partial]).toEqual(["hi", undefined, undefined]);
});

test("a scan is read by OCR", { timeout: 300_000 }, async () => {
  const { attachments } = await understand("uploads/b", [scanned(["Please pay by Friday"])]);
  expect(attachments).toMatchObject([{ text: "Please pay by Friday", pages: [{ page: 1, offset: 0, source: "ocr" }] }]);
});

test("a long scan is read in parts, and comes back whole and in order", { timeout: 300_000 }, async () => {
  const texts = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].map(
    (day) => `Open on ${day}`,
  );
  const { messageId, attachments } = await understand(
    "uploads/c",
    texts.map((text, index) => (index === 3 ? line(text) : scanned([text]))),
  );
  const [{ text, pages, partial }] = attachments;
  expect([text, partial]).toEqual([texts.join("\n\n"), undefined]);
  expect(pages.map(({ offset }) => text.slice(offset).split("\n")[0])).toEqual(texts);
  expect(pages.map(({ source }) => source).join()).toBe("ocr,ocr,ocr,text,ocr,ocr,ocr");

  const attempts = stack
    .logs()
    .split("\n")
    .filter((entry) => entry.includes('"Attempt"') && entry.includes(messageId));
  expect(new Set(attempts.map((entry) => /"jobId":"([^"]+)"/.exec(entry)[1])).size).toBe(2);
});
