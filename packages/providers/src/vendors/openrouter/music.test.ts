import { readFile } from "node:fs/promises";
import { afterEach, beforeEach, expect, it } from "vitest";
import { fixture, localFile } from "../../../../../test/support/fixtures.ts";
import { musicAdapter } from "../../../../../test/support/music-adapter.ts";
import { type MusicVendors, startMusicVendors, streamOf } from "../../../../../test/support/music-vendors.ts";
import { needShared } from "../../../../../test/support/shared.ts";
import { openApi } from "../../../../../test/support/vendor-specs.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

const model = "google/lyria-3-pro-preview";
const submit = (order?) =>
  musicAdapter(`openrouter/${model}`, vendors.configFor("openrouter"), { OPENROUTER_API_KEY: "key" }).submit(order);
const delta = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const sound = (data) => delta({ audio: { data } });
const whole = () => sound(vendors.mp3.toString("base64"));

it("asks a chat for audio, with the hints in its text and the image beside it", async () => {
  const image = await localFile(await fixture("photo.png"));
  await submit({ lyrics: "La", durationSeconds: 60, images: [image] });
  const content = [
    { type: "text", text: "jazz\n\nLength: about 60 seconds.\n\nLyrics:\nLa" },
    { type: "image_url", image_url: { url: `data:image/png;base64,${await readFile(image.path, "base64")}` } },
  ];
  expect(vendors.requests[0].path).toBe("/chat/completions");
  expect(vendors.requests[0].json()).toEqual({
    model,
    messages: [{ role: "user", content }],
    modalities: ["text", "audio"],
    audio: { format: "mp3" },
    stream: true,
  });
});

it("sends what OpenAI's description of that API allows, but for a voice", async (context) => {
  needShared(context);
  await submit({ images: [await localFile(await fixture("photo.png"))] });
  const body = vendors.requests[0].json();
  const withVoice = { ...body, audio: { ...body.audio, voice: "alloy" } };
  expect(openApi("openai.openapi.json").faults("CreateChatCompletionRequest", withVoice)).toEqual([]);
});

it.each([
  ["cut anywhere", (mp3) => mp3.toString("base64").match(/.{1,1001}/g)],
  [
    "each padded",
    (mp3) => [mp3.subarray(0, 100), mp3.subarray(100, 201), mp3.subarray(201)].map((part) => part.toString("base64")),
  ],
])("joins pieces that are %s", async (_, piecesOf) => {
  const usage = { choices: [], usage: { prompt_tokens: 5, completion_tokens: 7 } };
  vendors.next(
    streamOf(
      delta({ content: "La " }),
      ...piecesOf(vendors.mp3).map(sound),
      delta({ content: "la" }, "stop"),
      usage,
      "[DONE]",
    ),
  );
  expect(await submit()).toMatchObject({
    tracks: [{ bytes: vendors.mp3 }],
    lyrics: "La la",
    usage: { inputTokens: 5, outputTokens: 7 },
  });
});

it.each([
  ["a stream that stops", () => streamOf(whole()), "unavailable", /ended before/],
  ["a damaged piece", () => streamOf(whole(), '{"choices":[{"del', "[DONE]"), "unavailable", /not whole JSON/],
  ["a limit met midway", () => streamOf(whole(), { error: { code: 429, message: "Slow" } }), "rateLimit", /Slow/],
  ["an error in a 200", () => ({ json: { error: { code: 402, message: "No credits" } } }), "quota", /No credits/],
  ["a track cut off", () => streamOf(whole(), delta({}, "length"), "[DONE]"), "empty", /cut off/],
  ["a filter", () => streamOf(delta({}, "content_filter"), "[DONE]"), "contentPolicy", /Reword/],
  ["words alone", () => streamOf(delta({ content: "I cannot" }), "[DONE]"), "empty", /only: I cannot/],
  [
    "moderation",
    () => ({ status: 403, json: { error: { message: "Input was flagged" } } }),
    "contentPolicy",
    /flagged/,
  ],
])("fails on %s, and does not send the request again", async (_, reply, reason, cause) => {
  vendors.next(reply());
  await expect(submit()).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
  expect(vendors.requests).toHaveLength(1);
});
