import { readFile } from "node:fs/promises";
import { afterEach, beforeEach, expect, it } from "vitest";
import { fixture, localFile } from "../../../../../test/support/fixtures.ts";
import { musicAdapter } from "../../../../../test/support/music-adapter.ts";
import {
  lyriaAudio,
  lyriaReply,
  type MusicVendors,
  musicKeys,
  startMusicVendors,
} from "../../../../../test/support/music-vendors.ts";
import { needShared } from "../../../../../test/support/shared.ts";
import { geminiFaults } from "../../../../../test/support/vendor-specs.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

const submit = (order?) => musicAdapter("google/lyria-3-pro-preview", vendors.config()).submit(order);

it("writes the hints into the text, sends the images beside it, and measures the track", async () => {
  const image = await localFile(await fixture("photo.png"));
  const music = await submit({ lyrics: "[Verse]\nLa", images: [image, image] });
  const [request] = vendors.requests;
  const inlineData = { mimeType: "image/png", data: await readFile(image.path, "base64") };
  expect(request.path).toBe("/v1beta/models/lyria-3-pro-preview:generateContent");
  expect(request.headers["x-goog-api-key"]).toBe(musicKeys.GEMINI_API_KEY);
  expect(request.json().contents[0].parts).toEqual([
    { text: "jazz\n\nLyrics:\n[Verse]\nLa" },
    { inlineData },
    { inlineData },
  ]);
  expect(request.json().store).toBe(false);
  expect(music).toMatchObject({ lyrics: "[Verse] La la", tracks: [{ bytes: vendors.mp3, extension: "mp3" }] });
  expect(music.tracks[0].durationSeconds).toBeCloseTo(3, 0);
});

it("sends what Google's own description of the API allows", async (context) => {
  needShared(context);
  await submit({ instrumental: true, images: [await localFile(await fixture("photo.jpg"))] });
  const body = vendors.requests[0].json();
  expect(body.contents[0].parts[0].text).toMatch(/no vocals/);
  // The descriptors are older than `store`.
  expect(geminiFaults("GenerateContentRequest", body)).toEqual(["store"]);
  expect(geminiFaults("GenerateContentResponse", lyriaReply({ text: "La" }, lyriaAudio(vendors.mp3)).json)).toEqual([]);
});

it("names a track by its bytes, in whichever spelling and order they come", async () => {
  vendors.next(
    lyriaReply(
      { inline_data: { mime_type: "audio/mp3", data: vendors.flac.toString("base64url") } },
      { text: "Hm", thought: true },
    ),
  );
  expect(await submit()).toMatchObject({
    lyrics: undefined,
    tracks: [{ bytes: vendors.flac, contentType: "audio/flac" }],
  });
});

it.each([
  ["text alone", lyriaReply({ text: `No, ${musicKeys.GEMINI_API_KEY}` }), "empty", /no audio, only: No, \[redacted\]/],
  ["no candidate", { json: {} }, "empty", /no audio/],
  ["a blocked prompt", { json: { promptFeedback: { blockReason: "SAFETY" } } }, "contentPolicy", /SAFETY/],
  ["blocked output", { json: { candidates: [{ finishReason: "RECITATION" }] } }, "contentPolicy", /RECITATION/],
  ["output that is cut off", { json: { candidates: [{ finishReason: "MAX_TOKENS" }] } }, "empty", /cut off/],
  ["an end with no cause", { json: { candidates: [{ finishReason: "OTHER" }] } }, "unavailable", /OTHER/],
  [
    "a malformed answer",
    { json: { candidates: [{ finishReason: "MALFORMED_RESPONSE" }] } },
    "unavailable",
    /MALFORMED/,
  ],
  ["data that is no audio", lyriaReply(lyriaAudio(Buffer.from("<html>"))), "unreadable", /not audio/],
  ["a broken connection", { fault: "reset" }, "unavailable", /connection/],
  ["a gateway's timeout", { status: 504 }, "unavailable", /504/],
])("fails on %s, and does not send the request again", async (_, reply, reason, cause) => {
  vendors.next(reply);
  await expect(submit()).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
  expect(vendors.requests).toHaveLength(1);
});

it("takes no track that was cut off for a whole one", async () => {
  const content = { parts: [lyriaAudio(vendors.mp3)] };
  vendors.next({ json: { candidates: [{ content, finishReason: "MAX_TOKENS" }] } });
  await expect(submit()).rejects.toThrow(/cut off/);
});

it("repeats a request that was turned away", async () => {
  vendors.next({ status: 429, headers: { "retry-after": "0" } });
  expect((await submit()).tracks).toHaveLength(1);
});
