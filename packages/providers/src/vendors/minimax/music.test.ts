import { afterAll, afterEach, expect, it } from "vitest";
import { musicAdapter } from "../../../../../test/support/music-adapter.ts";
import { minimaxError, minimaxReply, startMusicVendors } from "../../../../../test/support/music-vendors.ts";

const vendors = await startMusicVendors();
afterEach(() => void vendors.requests.splice(0));
afterAll(vendors.stop);

const submit = (order?) => musicAdapter("minimax/music-2.6", vendors.config()).submit(order);

it.each([
  [{}, { lyrics_optimizer: true }],
  [{ instrumental: false, lyrics: "La" }, { lyrics: "La" }],
  [{ instrumental: true }, { is_instrumental: true }],
  [{ durationSeconds: 240 }, { lyrics_optimizer: true, prompt: "jazz\n\nLength: about 240 seconds." }],
])("asks for %j with exactly one choice of vocals", async (order, fields) => {
  expect((await submit(order)).tracks).toMatchObject([{ bytes: vendors.mp3, contentType: "audio/mpeg" }]);
  expect(vendors.requests[0].json()).toEqual({
    model: "music-2.6",
    prompt: "jazz",
    output_format: "hex",
    audio_setting: { format: "mp3", sample_rate: 44_100, bitrate: 256_000 },
    ...fields,
  });
});

it("keeps a full prompt and its hint of length within the vendor's limit", async () => {
  await submit({ prompt: "x".repeat(2000), durationSeconds: 60 });
  expect(vendors.requests[0].json().prompt).toMatch(/^(?=.{2000}$).*60 seconds\.$/s);
});

it("takes a ready portal token, and a baseUrl that is shared with the chat models", async () => {
  const file = { models: { providers: { "minimax-portal": { baseUrl: `${vendors.url}/anthropic` } } } };
  await musicAdapter("minimax-portal/music-2.6", file, { MINIMAX_OAUTH_TOKEN: "token\n" }).submit();
  expect(vendors.requests).toMatchObject([
    { path: "/v1/music_generation", headers: { authorization: "Bearer token" } },
  ]);
});

it("fetches a track that comes as a link, without the key", async () => {
  vendors.next(minimaxReply(`${vendors.url}/view?Signature=abc`));
  expect((await submit()).tracks).toMatchObject([{ bytes: vendors.flac }]);
  expect(vendors.requests[1].headers.authorization).toBeUndefined();
});

it.each([
  [minimaxError(1004), "auth", /code 1004/],
  [minimaxError(1008), "quota", /code 1008/],
  [minimaxError(1026), "contentPolicy", /code 1026/],
  [minimaxError(1001), "unavailable", /code 1001/],
  [minimaxError(2153, 410), "auth", /closed its music API to new accounts/],
  [minimaxReply(""), "empty", /no audio/],
  [minimaxReply("494433zz00"), "unreadable", /not valid hex/],
  [{ ...minimaxReply("49443304"), fault: "cutOff" }, "unavailable", /connection/],
])("gives the cause of a bad reply, and does not send the request again (%#)", async (reply, reason, cause) => {
  vendors.next(reply);
  await expect(submit()).rejects.toMatchObject({ reason, message: expect.stringMatching(cause) });
  expect(vendors.requests).toHaveLength(1);
});
