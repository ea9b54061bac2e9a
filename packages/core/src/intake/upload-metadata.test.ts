import * as fc from "fast-check";
import { expect, test } from "vitest";
import { manifestOf } from "./manifest.ts";
import { parseUploadMetadata, uploadContext, writeUploadMetadata } from "./upload-metadata.ts";

test("takes our names, and hands back the rest", () => {
  const metadata = {
    caption: "hi",
    "session-key": "telegram%3A42",
    channel: "telegram",
    chat_type: "direct",
    "active-model": "openai%2Fgpt-5.2",
    "reply-to": "9%201",
  };
  expect(parseUploadMetadata(metadata)).toEqual({
    caption: "hi",
    context: { sessionKey: "telegram:42", channel: "telegram", chatType: "direct", metadata: { "reply-to": "9 1" } },
    activeModel: "openai/gpt-5.2",
  });
});

test.each([
  ["100% sure, caf%C3%A9", "100% sure, café"],
  ["50%de+1", "50%de+1"],
  ["%2520", "%20"],
  ["=?UTF-8?B?Y2Fmw6k=?=", "café"],
  ["=?UTF-8?Q?caf=C3=A9_au?= =?UTF-8?Q?_lait?=", "café au lait"],
  ["=?UTF-8?B?5L2g5aW9?=", "你好"],
  ["=?UTF-8?B?w4PChE3Dg8KEWsODwpXDg8KRIFMz?=", "ÄMÄZÕÑ S3"],
  ["=? no word", "=? no word"],
])("reads the caption %s", (caption, text) => expect(parseUploadMetadata({ caption }).caption).toBe(text));

test("any percent-encoded caption arrives as it was", async () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), (text) => {
    expect(parseUploadMetadata({ caption: encodeURIComponent(text) }).caption).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ["tenant", "mediabus-tenant"],
  ["tenant-id", "mediabus-tenant"],
  ["mediabus-tenat", "mediabus-tenant"],
  ["idempotency-key", "mediabus-idempotency-key"],
  ["mediabus-option", "mediabus-options"],
  ["mediabus-caption", "caption"],
  ["sesion-key", "session-key"],
  ["session", "session-key"],
])("refuses %s, which is likely %s", (name, meant) => {
  expect(() => parseUploadMetadata({ [name]: "a" })).toThrow(`"${name}". Did you mean "${meant}"?`);
});

test("a misspelt tenant is still the owner of its rejection", () => {
  expect(uploadContext({ "tenant-id": "acme" }).tenant).toBe("acme");
});

test("names that programs write of their own accord are handed back", () => {
  const names = ["filename", "channel-id", "session-id", "session-ref", "actions", "mtime", "chat-id", "chat-time"];
  const metadata = Object.fromEntries(names.map((name) => [name, "a"]));
  expect(parseUploadMetadata(metadata).context).toEqual({ metadata });
});

const toObjectMetadata = (fields) => writeUploadMetadata(manifestOf(fields));

test("any caption either comes back unchanged from at most 2 KB of ASCII, or is left to a manifest", async () => {
  const captions = fc.string({ unit: "binary", minLength: 1, maxLength: 400, size: "max" });
  const fits = new Set();
  const property = fc.property(captions, (caption) => {
    const metadata = toObjectMetadata({ caption });
    fits.add(metadata !== undefined);
    if (!metadata) return;
    expect(metadata.caption).toMatch(/^[!-~]{1,2000}$/);
    expect(decodeURIComponent(metadata.caption)).toBe(caption);
  });

  await fc.assert(property, { seed: 1 });

  expect(fits).toEqual(new Set([true, false]));
});

test("a caption that was cut in the middle of an emoji is still sent", () => {
  expect(toObjectMetadata({ caption: "hi 👋".slice(0, 4) })).toEqual({ caption: "hi%20%EF%BF%BD" });
});

test.each([
  { metadata: { replyTo: "917" } },
  { metadata: { count: 3 } },
  { metadata: { note: "" } },
  { metadata: { caption: "not the caption" } },
  { metadata: { sessionkey: "other" } },
  { metadata: { "cap-tion": "not the caption" } },
  { metadata: { chattype: "group" } },
  { metadata: { "active-model": "openai/gpt-5.2" } },
  { speechOnly: true },
])("what S3 metadata would change is left to a manifest: %j", (fields) => {
  expect(toObjectMetadata(fields)).toBeUndefined();
});
