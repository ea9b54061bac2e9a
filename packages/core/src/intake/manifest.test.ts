import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Failure } from "../failure.ts";
import { maxManifestBytes, parseManifest, writeManifest } from "./manifest.ts";

const parseText = (text) => parseManifest(Buffer.from(text));
const parse = (value) => parseText(JSON.stringify(value));
const refusal = (reason, words) => expect.objectContaining({ reason, message: expect.stringContaining(words) });

const full = {
  Body: "was ist das? ü",
  MediaPaths: ["attachments/a.heic", null],
  MediaUrls: [null, "https://example.com/b.ogg"],
  MediaTypes: ["image/heic", "audio/ogg"],
  SessionKey: "telegram:42",
  Channel: "telegram",
  ChatType: "direct",
  ActiveModel: "openai/gpt-5.2",
  Metadata: { replyTo: "917" },
};
const expected = {
  caption: "was ist das? ü",
  context: { sessionKey: "telegram:42", channel: "telegram", chatType: "direct", metadata: { replyTo: "917" } },
  activeModel: "openai/gpt-5.2",
  attachments: [
    { path: "attachments/a.heic", declaredType: "image/heic" },
    { url: "https://example.com/b.ogg", declaredType: "audio/ogg" },
  ],
};
const renamed = (rename) => Object.fromEntries(Object.entries(full).map(([key, value]) => [rename(key), value]));

describe("reads", () => {
  test.each([
    ["a clean file", JSON.stringify(full)],
    ["a BOM and CRLF", `\ufeff${JSON.stringify(full, null, 2).replaceAll("\n", "\r\n")}\r\n`],
    ["lower-case names", JSON.stringify(renamed((key) => key.toLowerCase()))],
    ["snake-case names", JSON.stringify(renamed((key) => key.replace(/\B[A-Z]/g, "_$&").toLowerCase()))],
    ["empty strings for nulls", JSON.stringify(full).replaceAll("null", '""')],
    [
      "a whole OpenClaw context",
      JSON.stringify({ ...full, MediaPath: "attachments/a.heic", From: "x", SessionId: "s", ChatId: 1, MediaDir: "/" }),
    ],
  ])("%s", (_, text) => expect(parseText(text)).toEqual(expected));

  test("what is written of a manifest", () => {
    const sender = { Tenant: "a", IdempotencyKey: "1", Options: { audio: { words: true } }, SpeechOnly: {} };
    const manifest = parse({ ...full, ...sender, MediaFilenames: ["a?.heic"], PrivateUrls: [null, "urls/b"] });
    expect(manifest.attachments[0].filename).toBe("a?.heic");
    expect(parseManifest(writeManifest(manifest))).toEqual(manifest);
  });

  test("UTF-16 in either byte order", () => {
    const bytes = Buffer.from(`\ufeff${JSON.stringify(full)}`, "utf16le");
    expect(parseManifest(bytes)).toEqual(expected);
    expect(parseManifest(bytes.swap16())).toEqual(expected);
  });

  test("an empty manifest, and null as unset", () => {
    expect(parse({})).toEqual({ context: { metadata: {} }, attachments: [] });
    expect(parse({ Body: null, MediaPaths: null, Metadata: null })).toEqual(parse({}));
  });

  test.each([
    { MediaPaths: "attachments/a", MediaTypes: "audio/ogg" },
    { MediaPath: "attachments/a", MediaType: "audio/ogg" },
    { MediaPaths: [], MediaTypes: [null], media: [], MediaPath: "attachments/a", MediaType: "audio/ogg" },
    { MediaPaths: "", media: [{ path: "attachments/a", contentType: "audio/ogg" }] },
    { MediaPaths: ["attachments/a"], MediaTypes: ["audio/ogg"], voice: true, url: "", RawBody: "s3://b/k" },
    { media: [{ path: "attachments/a", contentType: "audio/ogg", kind: "audio" }] },
  ])("one attachment written as %j", (manifest) => {
    expect(parse(manifest).attachments).toEqual([{ path: "attachments/a", declaredType: "audio/ogg" }]);
  });

  test("a numeric chat id, and OpenClaw's names for the channel", () => {
    expect(parse({ SessionKey: 42, Surface: "slack", Provider: "other" }).context).toMatchObject({
      sessionKey: "42",
      channel: "slack",
    });
  });

  test("a manifest at each limit", () => {
    expect(parse({ MediaPaths: Array(100).fill("attachments/a") }).attachments).toHaveLength(100);
    expect(parse({ Body: "x".repeat(maxManifestBytes - 11) }).caption).toHaveLength(maxManifestBytes - 11);
    expect(parseText(`{"Metadata":${'{"a":'.repeat(19)}1${"}".repeat(20)}`).context.metadata).toHaveProperty("a.a");
  });
});

describe("refuses", () => {
  test.each([
    ["", "badRequest", "not valid JSON"],
    ['{"Body": "a",}', "badRequest", "line 1 column 14"],
    ["[]", "badRequest", "one JSON object"],
    ['{"MediaPahts": []}', "badRequest", 'Did you mean "MediaPaths"?'],
    ['{"Body": "x", "TenantId": "a"}', "badRequest", '"TenantId". Did you mean "Tenant"?'],
    ['{"Body": "x", "tenent": "a"}', "badRequest", 'Did you mean "Tenant"?'],
    ['{"Body": "x", "mediabus-tenant": "a"}', "badRequest", 'Did you mean "Tenant"?'],
    ['{"Body": "x", "Option": {}}', "badRequest", 'Did you mean "Options"?'],
    ['{"Body": "x", "IdempotencyId": "a"}', "badRequest", 'Did you mean "IdempotencyKey"?'],
    ['{"Body": "x", "SessionId": "a"}', "badRequest", 'Did you mean "SessionKey"?'],
    ['{"Body": "x", "Filenames": ["a"]}', "badRequest", 'Did you mean "MediaFilenames"?'],
    ['{"caption": "hi"}', "badRequest", 'Did you mean "Body"?'],
    ['{"Body": "x", "url": "https://example.com/a"}', "badRequest", '"url". Did you mean "MediaUrls"?'],
    ['{"Body": "x", "image_url": "https://example.com/a"}', "badRequest", 'Did you mean "MediaUrls"?'],
    ['{"Body": "x", "path": "a.ogg"}', "badRequest", '"path". Did you mean "MediaPaths"?'],
    ['{"Body": "x", "File": {"name": "a.ogg"}}', "badRequest", 'Did you mean "MediaPaths"?'],
    ['{"Body": "x", "MediaFiles": ["a.ogg"]}', "badRequest", 'Did you mean "MediaPaths"?'],
    ['{"Body": "x", "recording": "attachments/a.ogg"}', "badRequest", 'Did you mean "MediaPaths"?'],
    ['{"hello": 1}', "badRequest", "none of our fields"],
    ['{"Body": "a", "body": "b"}', "badRequest", "spells Body in two ways"],
    ['{"Body": "a",\n"Body": "b"}', "badRequest", 'line 2 repeats the key "Body"'],
    ['{"MediaUrls": [7]}', "badRequest", "MediaUrls[0] must be text"],
    ['{"Metadata": {"ids": [1234567890123456789]}}', "badRequest", "Metadata.ids[0] is too large to keep exactly"],
  ])("%s", (text, reason, words) => expect(() => parseText(text)).toThrow(refusal(reason, words)));

  test("what is past a limit", () => {
    expect(() => parse({ Body: "x".repeat(maxManifestBytes) })).toThrow(refusal("tooLarge", "256 KB"));
    expect(() => parse({ MediaUrls: Array(101).fill("u") })).toThrow(refusal("tooLarge", "101 attachments"));
    const deep = `{"Metadata":{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}}`;
    expect(() => parseText(deep)).toThrow(refusal("tooLarge", "nested over 20 deep"));
  });

  test("Latin-1, rather than garble the caption", () => {
    expect(() => parseManifest(Buffer.from(JSON.stringify(full), "latin1"))).toThrow(refusal("badRequest", "UTF-8"));
  });

  test("broken JSON without quoting it", () => {
    expect(() => parseText('{"MediaUrls":["?s=secret",x]}')).toThrow(/^(?!.*secret).*not valid JSON/s);
  });
});

describe("for any input", () => {
  const field = fc.oneof(fc.constantFrom(...Object.keys(full), "media", "__proto__", "constructor"), fc.string());
  const damaged = fc
    .tuple(fc.nat(300), fc.nat(5), fc.string())
    .map(([at, cut, added]) => JSON.stringify(full).slice(0, at) + added + JSON.stringify(full).slice(at + cut));
  const shaped = fc.dictionary(field, fc.jsonValue()).map((value) => JSON.stringify(value));
  const input = fc.oneof(fc.uint8Array(), fc.oneof(damaged, shaped, fc.json()).map(Buffer.from));

  test("gives a manifest or a Failure", async () => {
    const property = fc.property(input, (bytes) => {
      try {
        return Array.isArray(parseManifest(bytes).attachments);
      } catch (error) {
        return error instanceof Failure;
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test("keeps the caption and metadata as they were sent", async () => {
    const anyText = fc.string({ unit: fc.constantFrom(...'{}[]:,"\\/*\n a😀') });
    const property = fc.property(anyText, fc.dictionary(anyText, fc.array(anyText)), (Body, Metadata) => {
      expect(parse({ Body, Metadata })).toEqual({ caption: Body, context: { metadata: Metadata }, attachments: [] });
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
