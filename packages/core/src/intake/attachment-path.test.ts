import { expect, test } from "vitest";
import { attachmentKey } from "./attachment-path.ts";

test.each(["", "/", "./", "s3://inbox/"])("takes a key after %j literally", (prefix) => {
  expect(attachmentKey(`${prefix}attachments/a b+%20..é.ogg`, "inbox")).toBe("attachments/a b+%20..é.ogg");
});

test.each([
  "uploads/a.ogg",
  "attachments-old/a.ogg",
  "attachments/../messages/a.json",
  "attachments/a/..",
  "attachments/",
  "attachments/\ud800",
  `attachments/${"é".repeat(600)}`,
  "s3://other/attachments/a.ogg",
  "s3://inbox-2/attachments/a.ogg",
  "/tmp/a.ogg",
  "https://example.com/attachments/a.ogg",
])("refuses path %#", (path) => {
  expect(() => attachmentKey(path, "inbox")).toThrow(expect.objectContaining({ reason: "badRequest" }));
});
