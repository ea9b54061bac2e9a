import { afterEach, beforeEach, expect, it } from "vitest";
import { musicAdapter } from "../../../../../test/support/music-adapter.ts";
import { type MusicVendors, startMusicVendors } from "../../../../../test/support/music-vendors.ts";

let vendors: MusicVendors;
beforeEach(async () => {
  vendors = await startMusicVendors();
});
afterEach(() => vendors.stop());

const minimax = "fal-ai/minimax-music/v2.6";
const fal = (model = minimax) => musicAdapter(`fal/${model}`, vendors.configFor("fal"), { FAL_KEY: "id:secret" });
const audio_setting = { format: "mp3", sample_rate: 44_100, bitrate: 256_000 };
const completed = { json: { status: "COMPLETED" } };

it.each([
  [minimax, {}, { prompt: "jazz", audio_setting, lyrics_optimizer: true }],
  [minimax, { lyrics: "La", instrumental: false }, { prompt: "jazz", audio_setting, lyrics: "La" }],
  [minimax, { instrumental: true }, { prompt: "jazz", audio_setting, is_instrumental: true }],
  ["fal-ai/ace-step", { lyrics: "La", durationSeconds: 30 }, { tags: "jazz", lyrics: "La", duration: 30 }],
  ["fal-ai/ace-step/prompt-to-audio", { instrumental: true }, { prompt: "jazz", instrumental: true }],
  ["fal-ai/stable-audio-25/text-to-audio", { durationSeconds: 30 }, { prompt: "jazz", seconds_total: 30 }],
  ["fal-ai/lyria2", {}, { prompt: "jazz" }],
])("sends %s the input that it takes for %j", async (model, order, input) => {
  await fal(model).submit(order);
  expect(vendors.requests).toMatchObject([{ path: `/${model}`, headers: { authorization: "Key id:secret" } }]);
  expect(vendors.requests[0].json()).toEqual(input);
});

it("asks about a job under its app, without the rest of the model's path", async () => {
  const { job } = await fal().submit();
  await fal().poll(job);
  const about = `/fal-ai/minimax-music/requests/${job}`;
  expect(vendors.requests.slice(1).map(({ path }) => path)).toEqual([`${about}/status`, about, "/files/track"]);
});

it("gives the lyrics that the model wrote", async () => {
  vendors.next(completed, { json: { audio_file: { url: `${vendors.url}/files/track` }, lyrics: "La la" } });
  expect(await fal().poll()).toMatchObject({ lyrics: "La la", tracks: [{ bytes: vendors.mp3 }] });
});

const refusal = (type) => ({
  status: 422,
  json: { detail: [{ loc: ["body", "prompt"], msg: "No", type, input: "x" }] },
});

it.each([
  [
    [{ json: { status: "COMPLETED", error: "Runner died", error_type: "runner_disconnected" } }],
    "crashed",
    /Runner died/,
  ],
  [[completed, refusal("string_too_short")], "badRequest", /422: body.prompt: No$/],
  [[completed, refusal("content_policy_violation")], "contentPolicy", /body.prompt/],
  [[completed, { json: { images: [] } }], "empty", /no audio/],
  [[completed, { json: { audio: { url: "file:///track.mp3" } } }], "blockedUrl", /Only http/],
  [[{ status: 403, json: { detail: "User is locked. Reason: Exhausted balance." } }], "quota", /balance/],
])("ends the wait for a job that went wrong (%#)", async (replies, reason, cause) => {
  vendors.next(...replies);
  await expect(fal().poll()).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
});

it.each(["fal-ai/../other", "fal-ai/a?fal_webhook=b", "alone"])("sends nothing for the model %s", async (model) => {
  await expect(fal(model).submit()).rejects.toMatchObject({ reason: "badRequest" });
  expect(vendors.requests).toEqual([]);
});
