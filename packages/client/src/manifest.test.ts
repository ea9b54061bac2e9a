import { writeUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { manifestOf } from "./manifest.ts";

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
