import { createReadStream, readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import Groq from "groq-sdk";
import { describe, expect, test } from "vitest";
import { askStandIn, callAdapter, sampleOf } from "../../../test/support/vendor-call.ts";
import { entryFor } from "../../../test/support/vendor-reader.ts";
import { vendorError } from "../../../test/support/vendor-replies.ts";
import { startVendorServer } from "../../../test/support/vendor-server.ts";

async function formSentTo(model: object) {
  const { file: _, ...fields } = Object.fromEntries(await (await askStandIn("audio", model)).request.form());
  return fields;
}

describe("a transcription form", () => {
  test.for([
    ["openai", "gpt-transcribe", { response_format: "json" }],
    ["openai", "whisper-1", { response_format: "verbose_json" }],
    ["groq", "whisper-large-v3", { response_format: "verbose_json" }],
    ["mistral", "voxtral-mini-latest", { timestamp_granularities: "segment" }],
  ] as const)("to %s/%s has no prompt or language that nobody set", async ([provider, model, fields]) => {
    expect(await formSentTo({ provider, model, language: "auto" })).toEqual({ model, ...fields });
  });

  test.for([
    ["openai", "gpt-transcribe", { response_format: "json", "languages[]": "de", prompt: "Köln" }],
    ["openai", "gpt-4o-mini-transcribe", { response_format: "json", language: "de", prompt: "Köln" }],
    [
      "openai",
      "gpt-4o-transcribe-diarize",
      { response_format: "diarized_json", chunking_strategy: "auto", language: "de" },
    ],
    ["mistral", "voxtral-mini-latest", { language: "de", context_bias: "Köln" }],
  ] as const)("to %s/%s has those that it takes", async ([provider, model, fields]) => {
    expect(await formSentTo({ provider, model, language: "de-DE", prompt: "Köln" })).toEqual({ model, ...fields });
  });

  test("to gpt-transcribe has each expected language once", async () => {
    const model = { provider: "openai", model: "gpt-transcribe", languages: ["zh-TW", "zh", "en"] };
    const { request } = await askStandIn("audio", model);
    expect((await request.form()).getAll("languages[]")).toEqual(["zh", "en"]);
  });

  test.for([
    ["openai", "nb-NO", { "languages[]": "no" }],
    ["groq", "fil", { language: "tl" }],
    ["groq", "iw", { language: "he" }],
    ["mistral", "fil-PH", { language: "tl" }],
    ["elevenlabs", "nb", { language_code: "no" }],
    ["elevenlabs", "tl", { language_code: "fil" }],
  ])("to %s has its code for %s", async ([provider, language, fields]) => {
    expect(await formSentTo({ provider, language })).toMatchObject(fields);
  });

  test("to ElevenLabs asks for no sounds among the words, and for no webhook", async () => {
    const providerOptions = { elevenlabs: { webhook: true, seed: 1 } };
    const form = await formSentTo({ provider: "elevenlabs", prompt: "Köln", providerOptions });
    expect(form).toEqual({ model_id: "scribe_v2", tag_audio_events: "false", seed: "1" });
  });

  test("takes providerOptions over our own choices", async () => {
    const providerOptions = { groq: { response_format: "json", temperature: 0 } };
    expect(await formSentTo({ provider: "groq", providerOptions })).toMatchObject({
      response_format: "json",
      temperature: "0",
    });
  });
});

describe("Deepgram's query", () => {
  const always = { model: "nova-3", smart_format: "true", utterances: "true" };

  test.for([
    [{}, { language: "multi" }],
    [{ model: "nova-2" }, { model: "nova-2", detect_language: "true" }],
    [{ providerOptions: { deepgram: { detectLanguage: true } } }, { detect_language: "true" }],
    [
      { language: "de", speakers: true },
      { language: "de", diarize_model: "latest" },
    ],
    [
      { language: "de", speakers: true, providerOptions: { deepgram: { diarize: true } } },
      { language: "de", diarize: "true" },
    ],
    [{ language: "nb-NO" }, { language: "no" }],
    [{ language: "fil" }, { language: "tl" }],
    [{ language: "yue" }, { language: "zh-HK" }],
    [{ language: "de-DE" }, { language: "de" }],
    [{ language: "pt-BR" }, { language: "pt-BR" }],
    [{ language: "zh-tw" }, { language: "zh-TW" }],
    [{ language: "zh-Hant-TW" }, { language: "zh-Hant" }],
    [
      { providerOptions: { deepgram: { smartFormat: false, detectLanguage: false, keyterm: "a&b", callback: "x" } } },
      { smart_format: "false", detect_language: "false", keyterm: "a&b" },
    ],
  ])("for %j", async ([settings, query]) => {
    const { request } = await askStandIn("audio", { provider: "deepgram", ...settings });
    expect(request.query).toEqual({ ...always, ...query });
    expect(request.headers).toMatchObject({ authorization: "Token test-key", "content-type": "audio/wav" });
    expect(request.body.equals(readFileSync(await sampleOf("audio")))).toBe(true);
  });
});

test("Gemini is told to transcribe, in which language, and what to expect", async () => {
  const { request } = await askStandIn("audio", { provider: "google", language: "de", prompt: "Names: Köln." });
  expect(request.path).toBe("/v1beta/models/gemini-3.8-flash:generateContent");
  expect(request.json().contents[0].parts[1].text).toMatch(/^Transcribe .* The language is de\. Names: Köln\.$/);
});

test("Gemini is told not to keep the request, unless the user says so", async () => {
  const sent = async (google) =>
    (await askStandIn("image", { provider: "google", providerOptions: { google } })).request.json();
  expect(await sent({})).toEqual({ contents: expect.anything(), store: false });
  expect(await sent({ store: true, seed: 1 })).toEqual({
    contents: expect.anything(),
    store: true,
    generationConfig: { seed: 1 },
  });
});

test.for([
  ["MiniMax-M3", "minimax/MiniMax-M3", "/v1/chat/completions", "MiniMax-M3"],
  ["MiniMax-M2.7", "minimax/MiniMax-VL-01", "/v1/coding_plan/vlm", undefined],
])("for %s the model that is credited is the one that reads", async ([model, label, path, sent]) => {
  const { request } = await askStandIn("image", { provider: "minimax", model });
  expect([entryFor("image", { provider: "minimax", model }).label, request.path]).toEqual([label, path]);
  expect(request.json().model).toBe(sent);
});

describe("OpenAI's Responses API", () => {
  test("is used for a model that answers only there, and keeps nothing", async () => {
    const providerOptions = { openai: { reasoning_effort: "low", max_completion_tokens: 900 } };
    const { request, outcome } = await askStandIn("image", {
      provider: "openai",
      model: "gpt-5.5-pro",
      providerOptions,
    });
    expect(request.path).toBe("/v1/responses");
    expect(request.json()).toMatchObject({ store: false, reasoning: { effort: "low" }, max_output_tokens: 900 });
    expect(outcome).toEqual({ text: "A red square.", usage: { inputTokens: 120, outputTokens: 8 } });
  });

  test.for([
    [
      "This model is only supported in v1/responses and not in v1/chat/completions.",
      ["/chat/completions", "/responses"],
    ],
    ["The model does not exist.", ["/chat/completions"]],
  ])("after %j the routes are %j", async ([message, paths]) => {
    await using vendor = await startVendorServer();
    vendor.next(vendorError(404, message));
    await callAdapter("image", { provider: "openai", model: "gpt-new", baseUrl: vendor.url });
    expect(vendor.requests.map(({ path }) => path)).toEqual(paths);
  });
});

test("MiniMax is found from the address of its chat models", async () => {
  await using vendor = await startVendorServer();
  await callAdapter("image", { provider: "minimax", baseUrl: `${vendor.url}/anthropic` });
  expect(vendor.requests[0].path).toBe("/v1/coding_plan/vlm");
  expect(vendor.requests[0].json()).toEqual({
    prompt: "Describe the image. Respond in at most 500 characters.",
    image_url: `data:image/jpeg;base64,${readFileSync(await sampleOf("image"), "base64")}`,
  });
});

describe("what the vendor's own SDK sends", () => {
  test("is what we send to Anthropic", async () => {
    await using vendor = await startVendorServer();
    const data = readFileSync(await sampleOf("image"), "base64");
    const content: Anthropic.ContentBlockParam[] = [
      { type: "image", source: { type: "base64", media_type: "image/jpeg", data } },
      { type: "text", text: "Describe the image. Respond in at most 500 characters." },
    ];
    const sdk = new Anthropic({ apiKey: "test-key", baseURL: vendor.url });
    await sdk.messages.create({ model: "claude-x", max_tokens: 4096, messages: [{ role: "user", content }] });
    const [theirs] = vendor.requests;

    const { request: ours } = await askStandIn("image", { provider: "anthropic", model: "claude-x" });
    expect([ours.path, ours.json()]).toEqual([theirs.path, theirs.json()]);
    expect(ours.headers["anthropic-version"]).toBe(theirs.headers["anthropic-version"]);
  });

  test("is what we send to Groq", async () => {
    await using vendor = await startVendorServer();
    const settings = { model: "whisper-large-v3", language: "de", prompt: 'Köln, "Dom"' };
    const file = createReadStream(await sampleOf("audio"));
    const sdk = new Groq({ apiKey: "test-key", baseURL: vendor.url });
    await sdk.audio.transcriptions.create({ ...settings, response_format: "verbose_json", file });
    await callAdapter("audio", { provider: "groq", ...settings, baseUrl: `${vendor.url}/openai/v1` });

    const [theirs, ours] = await Promise.all(
      vendor.requests.map(async ({ path, headers, form }) => {
        const { file, ...fields } = Object.fromEntries(await form());
        return {
          path,
          key: headers.authorization,
          fields,
          bytes: Buffer.from(await (file as File).bytes()).toString("hex"),
        };
      }),
    );
    expect(ours).toEqual(theirs);
  });
});
