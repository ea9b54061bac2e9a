import { vendors } from "@mediabus/providers/vendors";
import { catalog } from "@mediabus/runtime/catalog";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { resolveChain } from "./resolve.ts";

const allKeys = vendors.map((vendor) => vendor.keyNames[0]);

function chainOf(kind, media = {}, { keys = allKeys, clis = [], activeModel = undefined, ...file } = {}) {
  const { config } = parseConfig(JSON.stringify({ tools: { media }, ...file }));
  return resolveChain(config, kind, { catalog, keyNames: new Set(keys), clis }, activeModel);
}
const labelsOf = (...given) => chainOf(...given).map((entry) => entry.label);
const providersOf = (...given) => labelsOf(...given).map((label) => label.split("/")[0]);
const entryOf = (kind, entry, more) => chainOf(kind, { [kind]: { models: [entry] } }, more)[0];

describe("auto-detection", () => {
  const clis = [
    { command: "/usr/bin/whisper", args: ["{{MediaPath}}"], kinds: ["audio"] },
    { command: "gemini", args: ["{{MediaPath}}"], kinds: ["image", "audio", "video"] },
  ];

  test.each([
    ["image", ["gemini", "openai", "anthropic", "google", "minimax", "minimax-portal", "picture"]],
    ["audio", ["whisper", "gemini", "openai", "groq", "deepgram", "google", "mistral", "parakeet"]],
    ["video", ["gemini", "google"]],
  ])("tries programs and then keys for %s", (kind, order) => {
    expect(providersOf(kind, {}, { clis })).toEqual(order);
  });

  test("with nothing to detect leaves only the bundled engine", () => {
    expect(chainOf("audio", {}, { keys: [] })).toMatchObject([{ type: "engine", maxSeconds: 180 }]);
    expect(chainOf("audio", { audio: { localFallback: false } }, { keys: [] })).toEqual([]);
    expect(labelsOf("image", {}, { keys: [] })).toEqual(["picture"]);
    expect(chainOf("image", { image: { localFallback: false } }, { keys: [] })).toEqual([]);
  });

  test.each([
    ["image", "anthropic/claude-opus-5-5", "anthropic/claude-opus-5-5"],
    ["image", "minimax/MiniMax-M2.5", "minimax/MiniMax-VL-01"],
    ["image", "openrouter/qwen/qwen-vl", "openrouter/qwen/qwen-vl"],
    ["image", "minimax/MiniMax-M3", "minimax/MiniMax-M3"],
    ["image", "mistral/mistral-medium-latest", "mistral/mistral-medium-latest"],
    ["image", "mistral/codestral-latest", "gemini"],
    ["image", "groq/qwen/qwen3.8-27b", "groq/qwen/qwen3.8-27b"],
    ["image", "groq/openai/gpt-oss-120b", "gemini"],
    ["image", "amazon-bedrock/us.amazon.nova-pro-v1:0", "amazon-bedrock/us.amazon.nova-pro-v1:0"],
    ["video", "amazon-bedrock/us.amazon.nova-pro-v1:0", "gemini"],
    ["image", "xai/grok-5", "gemini"],
    ["audio", "groq/llama-4", "groq/whisper-large-v3-turbo"],
    ["audio", "anthropic/claude-opus-5-5", "whisper"],
    ["video", "Gemini/gemini-3.1-pro-preview", "google/gemini-3.1-pro-preview"],
  ])("for %s with the reply model %s starts at %s", (kind, activeModel, first) => {
    const labels = labelsOf(kind, {}, { clis, activeModel, keys: [...allKeys, "OPENROUTER_API_KEY"] });
    expect(labels[0]).toBe(first);
    expect(new Set(labels).size).toBe(labels.length);
  });

  test.each(["image", "audio", "video", "document"])("finds no opt-in vendor for %s, by its key or without", (kind) => {
    const bare = labelsOf(kind, {}, { keys: [] });
    expect(labelsOf(kind, {}, { keys: ["ELEVENLABS_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"] })).toEqual(bare);
    expect(labelsOf(kind, {}, { keys: [], activeModel: "amazon-bedrock/us.amazon.nova-pro-v1:0" })).toEqual(bare);
  });

  test("puts imageModel ahead of the reply model, which a message may replace", () => {
    const defaults = { model: "openai/a", imageModel: { primary: "google/b", fallbacks: ["openai/c"] } };
    const file = { agents: { defaults }, keys: ["OPENAI_API_KEY"] };
    expect(labelsOf("image", {}, file)).toEqual(["google/b", "openai/c", "openai/a", "openai/gpt-5.2", "picture"]);
    expect(labelsOf("image", {}, { ...file, activeModel: "openai/d" })[2]).toBe("openai/d");
  });

  test("sends no picture to a model that is declared to take only text", () => {
    const declared = [{ id: "words", input: ["text"] }, { id: "eyes", input: ["text", "image"] }, { id: "unsaid" }];
    const file = { keys: [], models: { providers: { Mine: { baseUrl: "http://localhost/v1", models: declared } } } };
    const detected = declared.map(({ id }) => labelsOf("image", {}, { ...file, activeModel: `mine/${id}` }));
    expect(detected).toEqual([["picture"], ["mine/eyes", "picture"], ["mine/unsaid", "picture"]]);
    expect(entryOf("image", { provider: "mine", model: "words" }, file).unusable?.reason).toBe("unsupported");
  });

  test("does not run for a kind that has entries", () => {
    const media = { models: [{ provider: "anthropic" }] };
    expect(providersOf("image", media, { clis, activeModel: "openai/a" })).toEqual(["anthropic", "picture"]);
  });
});

describe("lists", () => {
  test("a shared entry serves what its provider, model or command implies", () => {
    const args = ["{{MediaPath}}"];
    const models = [
      { provider: "openai", model: "a" },
      { provider: "openai", model: "whisper-1" },
      { provider: "gemini", model: "b" },
      { provider: "deepgram", model: "c" },
      { provider: "xai", model: "d" },
      { command: "whisper", args },
      { command: "any", args },
    ];
    expect(labelsOf("image", { models })).toEqual(["openai/a", "google/b", "xai/d", "any", "picture"]);
    expect(providersOf("audio", { models })).toEqual(["openai", "google", "deepgram", "whisper", "any", "parakeet"]);
    expect(labelsOf("video", { models })).toEqual(["google/b", "any"]);
  });

  test("own entries go first, and nothing is tried twice", () => {
    const audio = { models: [{ type: "engine", id: "speech" }, { provider: "deepgram" }] };
    const models = [{ provider: "groq" }, { provider: "deepgram" }];
    expect(providersOf("audio", { models, audio })).toEqual(["parakeet", "deepgram", "groq"]);
  });

  test.each([
    ["deepgram/nova-3", ["deepgram", "groq", "parakeet"]],
    ["nova-3", ["deepgram", "groq", "parakeet"]],
    ["provider:deepgram", ["deepgram", "groq", "parakeet"]],
    ["engine:speech", ["parakeet", "groq", "deepgram"]],
    ["cli:whisper-cli", ["whisper-cli", "groq", "deepgram", "parakeet"]],
  ])("preferredModel %s goes first, configured or detected", (preferredModel, order) => {
    const models = [{ provider: "groq" }, { provider: "deepgram" }];
    expect(providersOf("audio", { models, audio: { preferredModel } })).toEqual(order);
    expect(providersOf("audio", { audio: { preferredModel } }, { keys: ["GROQ_API_KEY", "DEEPGRAM_API_KEY"] })).toEqual(
      order,
    );
  });
});

describe("settings", () => {
  test.each([
    ["image", "Describe the image. Respond in at most 500 characters.", 500, 10, 60],
    ["audio", undefined, undefined, 20, 60],
    ["video", "Describe the video. Respond in at most 500 characters.", 500, 50, 120],
  ])("%s has its defaults", (kind, prompt, maxChars, mebibytes, timeoutSeconds) => {
    const expected = { prompt, maxChars, maxBytes: mebibytes * 2 ** 20, timeoutSeconds, language: undefined };
    expect(entryOf(kind, { provider: "google" })).toMatchObject(expected);
  });

  test("the entry wins over the kind, and that over the provider", () => {
    const level = (n, language) => ({
      ...{ maxChars: n, maxBytes: n, maxSeconds: n, timeoutSeconds: n },
      ...{ prompt: `p${n}`, language, baseUrl: `http://host${n}` },
    });
    const own = { ...level(1, "auto"), headers: { A: "1" }, providerOptions: { deepgram: { punctuate: false } } };
    const audio = {
      ...level(2, "pt_BR"),
      headers: { a: "2", b: "2" },
      providerOptions: { deepgram: { punctuate: true }, groq: { temperature: 0 } },
      deepgram: { smartFormat: true },
      models: [{ provider: "deepgram", ...own }, { provider: "deepgram" }],
    };
    const models = { providers: { deepgram: { baseUrl: "http://host3", headers: { B: "3", c: "3" } } } };
    const [first, second, whisper] = chainOf("audio", { audio }, { models });
    expect(first).toMatchObject(level(1, undefined));
    expect(first.headers).toEqual({ a: "1", b: "2", c: "3" });
    expect(first.options).toEqual({ punctuate: false, smartFormat: true });
    expect(second).toMatchObject(level(2, "pt-BR"));
    expect(whisper).toMatchObject({ language: "pt-BR", maxBytes: 2 });
    expect(entryOf("audio", { provider: "deepgram" }, { models }).baseUrl).toBe("http://host3");
  });

  test.each([
    [{ provider: "openai", model: "gpt-4o-mini-transcribe" }, 300],
    [{ provider: "openai" }, 600],
    [{ command: "~/bin/sherpa-onnx-offline", args: ["{{MediaPath}}"] }, 180],
    [{ command: "my-script", args: ["{{MediaPath}}"] }, undefined],
  ])("%j takes %s seconds at once", (entry, seconds) => expect(entryOf("audio", entry).maxSeconds).toBe(seconds));
});

describe("keys", () => {
  const keys = ["OPENAI_API_KEY", "OPENAI_API_KEY_MY_WORK", "GOOGLE_API_KEY"];
  const baseUrl = "http://127.0.0.1:8080/v1";

  test.each([
    [{ provider: "google" }, "GOOGLE_API_KEY"],
    [{ provider: "openai", profile: "openai:my-work" }, "OPENAI_API_KEY_MY_WORK"],
    [{ provider: "openai", profile: "openai:default" }, "OPENAI_API_KEY"],
    [{ provider: "openai", preferredProfile: "my-work" }, "OPENAI_API_KEY_MY_WORK"],
    [{ provider: "openai", preferredProfile: "home" }, "OPENAI_API_KEY"],
    [{ provider: "openai", baseUrl }, "OPENAI_API_KEY"],
    [{ provider: "groq", baseUrl }, undefined],
    [{ provider: "my-server", model: "m", baseUrl }, undefined],
  ])("%j runs with %s", (entry, keyName) => {
    expect(entryOf("audio", entry, { keys })).toMatchObject({ keyName, unusable: undefined });
  });

  test.each([
    ["audio", { provider: "groq" }, "noKey", "Set GROQ_API_KEY."],
    ["audio", { provider: "groq", baseUrl: "https://api.groq.com/openai/v1" }, "noKey", "GROQ_API_KEY"],
    ["audio", { provider: "openai", profile: "home", baseUrl }, "noKey", "Set OPENAI_API_KEY_HOME."],
    ["image", { provider: "z-ai", model: "m" }, "noKey", "Set Z_AI_API_KEY."],
    ["image", { provider: "xai" }, "noModel", "no default image model"],
    ["audio", { provider: "anthropic" }, "unsupported", "does not read audio"],
    ["audio", { provider: "xai", model: "m" }, "unsupported", "baseUrl"],
    ["image", { type: "engine", id: "speech" }, "unsupported", "only audio"],
  ])("for %s, %j stays in the chain as %s", (kind, entry, reason, words) => {
    expect(entryOf(kind, entry, { keys }).unusable).toEqual({ reason, message: expect.stringContaining(words) });
  });
});

describe("the speech engine", () => {
  const typesOf = (media) => chainOf("audio", media).map(({ type }) => type);

  test("is in its place in either list, and only there", () => {
    const models = [{ type: "engine", id: "speech", language: "de" }, { provider: "groq" }];
    for (const media of [{ audio: { models } }, { models }]) {
      expect(chainOf("audio", media)).toMatchObject([
        { type: "engine", id: "speech", language: "de" },
        { provider: "groq" },
      ]);
    }
  });

  test("goes first where it is preferred", () => {
    const audio = { models: [{ provider: "groq" }], preferredModel: "engine:speech" };
    expect(typesOf({ audio })).toEqual(["engine", "provider"]);
  });

  test.for([
    { models: [{ command: "whisper-cli" }] },
    { models: [{ command: "whisper-cli", args: ["{{MediaPath}}"] }] },
    { models: [{ command: "/bin/whisper-cli", args: ["{{MediaPath}}"] }], preferredModel: "cli:whisper-cli" },
    { models: [{ type: "engine", id: "speech" }], preferredModel: "whisper-cli" },
  ])("is never what whisper-cli means, as in %j", (audio) => {
    expect(typesOf({ audio })).toEqual(["cli", "engine"]);
  });

  test.for([
    [{ type: "engine", id: "speach" }, 'models[0].id is not an engine. Did you mean "speech"?'],
    [{ type: "engine" }, "models[0].id is required"],
    [{ type: "engine", id: "speech", args: [] }, "args does not belong in an engine entry"],
  ])("is not %j", ([entry, problem]) => {
    expect(() => typesOf({ models: [entry] })).toThrow(problem);
  });
});

test("a vendor that is listed only for its music changes no chain that reads", () => {
  const entry = { provider: "openrouter", model: "a/b" };
  const files = [{ agents: { defaults: { model: "openrouter/a/b" } } }, { tools: { media: { models: [entry] } } }];
  const without = { ...catalog, vendors: catalog.vendors.filter(({ id }) => id !== "openrouter") };
  for (const file of files) {
    const { config, warnings } = parseConfig(JSON.stringify(file));
    const chainIn = (catalog) =>
      resolveChain(config, "image", { catalog, clis: [], keyNames: new Set(["OPENROUTER_API_KEY"]) });
    expect(chainIn(catalog)).toEqual(chainIn(without));
    expect(chainIn(catalog)[0]).toMatchObject({ ...entry, baseUrl: undefined, unusable: undefined });
    expect(warnings).toEqual([]);
  }
});
