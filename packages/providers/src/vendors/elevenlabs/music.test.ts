import { afterEach, beforeEach, expect, it } from "vitest";
import { musicAdapter } from "../../../../../test/support/music-adapter.ts";
import { type MusicVendors, startMusicVendors } from "../../../../../test/support/music-vendors.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

const submit = (order?) =>
  musicAdapter("elevenlabs/music_v2", vendors.configFor("elevenlabs"), { ELEVENLABS_API_KEY: "key" }).submit(order);

it.each([
  [{}, { prompt: "jazz" }],
  [
    { lyrics: "La", durationSeconds: 45 },
    { prompt: "jazz\n\nLyrics:\nLa", music_length_ms: 45_000 },
  ],
  [{ instrumental: true }, { prompt: "jazz", force_instrumental: true }],
])("sends %j in its own fields, and the lyrics in the prompt", async (order, fields) => {
  expect((await submit(order)).tracks).toMatchObject([{ bytes: vendors.mp3 }]);
  expect(vendors.requests).toMatchObject([{ path: "/v1/music", headers: { "xi-api-key": "key" } }]);
  expect(vendors.requests[0].json()).toEqual({ model_id: "music_v2", ...fields });
});

it.each([
  [401, { status: "quota_exceeded", message: "0 credits left" }, "quota", /0 credits/],
  [401, { code: "invalid_api_key" }, "auth", /invalid_api_key/],
  [
    400,
    { status: "bad_prompt", message: "No.", data: { prompt_suggestion: "rock" } },
    "contentPolicy",
    /suggests: rock/,
  ],
  [422, [{ loc: ["body", "prompt"], msg: "Too long" }], "badRequest", /Too long/],
])("reads a %i with %j", async (status, detail, reason, cause) => {
  vendors.next({ status, json: { detail } });
  await expect(submit()).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
});
