import { createReadStream } from "node:fs";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { englishNote } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch-folder.ts";
import { startServe } from "../support/serve.ts";
import { vendorError } from "../support/vendor-replies.ts";
import { startVendorServer } from "../support/vendor-server.ts";

/** OpenAI's SDK, with its retries on, in front of a `serve` that has a key for OpenAI. */
async function withKey(reply, audio = {}) {
  const vendor = await startVendorServer(reply);
  const config = { tools: { media: { audio } }, models: { providers: { openai: { baseUrl: vendor.url } } } };
  const server = await startServe({ cwd: scratchFolder(), config, env: { OPENAI_API_KEY: "planted" } });
  onTestFinished(async () => void (await Promise.all([server.stop(), vendor.stop()])));
  const { audio: sdk } = new OpenAI({ baseURL: `${server.url}/v1`, apiKey: "unused" });
  const send = (route, fields = {}) =>
    sdk[route].create({ file: createReadStream(englishNote), model: "any", ...fields });
  return { vendor, send };
}

test("a vendor's text has a language, and subtitles come from an entry that gives times", async () => {
  const text = "Das Wetter ist heute schön, also gehen wir zum Markt.";
  const { vendor, send } = await withKey(() => ({ json: { text } }));
  expect(await send("transcriptions")).toMatchObject({ text, languages: [{ code: "de" }] });
  expect(await send("transcriptions", { response_format: "srt" })).toMatch(/^1\n00:00:00,\d+ --> .*\nThe weather/);
  expect(vendor.requests).toHaveLength(1);
});

test("a bad key is not worth sending the file again", async () => {
  const { vendor, send } = await withKey(() => vendorError(401, "Incorrect API key"), { localFallback: false });
  await expect(send("transcriptions")).rejects.toMatchObject({ status: 503, code: "auth" });
  expect(vendor.requests).toHaveLength(1);
});

test("a vendor that can translates", async () => {
  const { vendor, send } = await withKey(() => ({ json: { text: "Good morning.", language: "german" } }), {
    models: [{ provider: "openai", model: "whisper-1" }],
  });
  expect(await send("translations")).toMatchObject({ text: "Good morning.", languages: [{ code: "en" }] });
  const [request] = vendor.requests;
  expect([request.path, (await request.form()).get("model")]).toEqual(["/audio/translations", "whisper-1"]);
});
