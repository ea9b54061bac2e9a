import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { resolveChain } from "../chain/resolve.ts";

// The configs that OpenClaw's manual gives as examples.

const geminiCli = `type: "cli", command: "gemini", args: ["-m", "gemini-3-flash", "--allowed-tools", "read_file",
  "Read the media at {{MediaPath}} and describe it in <= {{MaxChars}} characters.",],`;

function load(text) {
  const { config, warnings } = parseConfig(text);
  expect(warnings).toEqual([]);
  const environment = { catalog, keyNames: new Set(["OPENAI_API_KEY"]), clis: [] };
  const chains = ["image", "audio", "video"].map((kind) => resolveChain(config, kind, environment));
  // The examples know nothing of our engine, which ends every image chain.
  expect(chains[0].pop().label).toBe("picture");
  return { config, chains, labels: chains.map((chain) => chain.map((entry) => entry.label)) };
}
const loadMedia = (text) => load(`{ tools: { media: { ${text} }, }, }`);

test("the overview, with and without the echo", () => {
  const detected = [["openai/gpt-5.2"], ["openai/gpt-transcribe", "parakeet"], []];
  const overview = (audio) => loadMedia(`models: [ /* shared */ ], image: { /* */ }, audio: { ${audio} }, video: {},`);
  expect(overview("").labels).toEqual(detected);
  const { config } = overview(`echoTranscript: true, echoFormat: '📝 "{transcript}"',`);
  expect(config.media.audio).toMatchObject({ echoTranscript: true, echoFormat: '📝 "{transcript}"' });
});

test("a provider entry and a CLI entry", () => {
  const { chains, labels } = loadMedia(`models: [
    { type: "provider", // the default
      provider: "openai", model: "gpt-5.2", prompt: "Describe the image in <= 500 chars.", maxChars: 500,
      maxBytes: 10485760, timeoutSeconds: 60, capabilities: ["image"],
      profile: "vision-profile", preferredProfile: "vision-fallback", },
    { ${geminiCli} maxChars: 500, maxBytes: 52428800, timeoutSeconds: 120, capabilities: ["video", "image"], },
  ]`);
  expect(labels).toEqual([["openai/gpt-5.2", "gemini"], ["openai/gpt-transcribe", "parakeet"], ["gemini"]]);
  expect(chains[0]).toMatchObject([
    { keyName: "OPENAI_API_KEY_VISION_PROFILE", unusable: { reason: "noKey" } },
    { type: "cli", maxBytes: 52428800, timeoutSeconds: 120 },
  ]);
});

test("turning detection off", () => {
  expect(loadMedia("audio: { enabled: false, },").labels).toEqual([["openai/gpt-5.2"], [], []]);
});

test("a shared list with overrides", () => {
  const { config, labels } = loadMedia(`
    models: [
      { provider: "openai", model: "gpt-5.2", capabilities: ["image"] },
      { provider: "google", model: "gemini-3-flash-preview", capabilities: ["image", "audio", "video"], },
      { ${geminiCli} capabilities: ["image", "video"], },
    ],
    audio: { attachments: { mode: "all", maxAttachments: 2 }, },
    video: { maxChars: 500, },`);
  const google = "google/gemini-3-flash-preview";
  expect(labels).toEqual([
    ["openai/gpt-5.2", google, "gemini"],
    [google, "parakeet"],
    [google, "gemini"],
  ]);
  expect(config.media.audio.attachments).toEqual({ limit: 2, prefer: "first" });
});

test("audio and video lists", () => {
  const { labels } = loadMedia(`
    audio: { enabled: true, models: [
      { provider: "openai", model: "gpt-4o-mini-transcribe" },
      { type: "cli", command: "whisper", args: ["--model", "base", "{{MediaPath}}"], },
    ], },
    video: { enabled: true, maxChars: 500, models: [
      { provider: "google", model: "gemini-3-flash-preview" }, { ${geminiCli} },
    ], },`);
  expect(labels.slice(1)).toEqual([
    ["openai/gpt-4o-mini-transcribe", "whisper", "parakeet"],
    ["google/gemini-3-flash-preview", "gemini"],
  ]);
});

test.each(["claude-opus-4-5", "claude-opus-4-6"])("an image list with %s", (model) => {
  const { labels } = loadMedia(`image: { enabled: true, maxBytes: 10485760, maxChars: 500, models: [
    { provider: "openai", model: "gpt-5.2" }, { provider: "anthropic", model: "${model}" }, { ${geminiCli} },
  ], },`);
  expect(labels[0]).toEqual(["openai/gpt-5.2", `anthropic/${model}`, "gemini"]);
});

test.each(["gemini-3-pro-preview", "gemini-3.1-pro-preview"])("%s in every list", (model) => {
  const list = `{ models: [{ provider: "google", model: "${model}", capabilities: ["image", "video", "audio"], },], }`;
  const google = `google/${model}`;
  const { labels } = loadMedia(`image: ${list}, audio: ${list}, video: ${list},`);
  expect(labels).toEqual([[google], [google, "parakeet"], [google]]);
});

test("the music models", () => {
  const primary = "google/lyria-3-clip-preview";
  const musicOf = (more, beside = "") =>
    load(`{ agents: { defaults: { musicGenerationModel: { primary: "${primary}", ${more} }, ${beside} }, }, }`).config
      .music;
  expect(musicOf("")).toEqual({ primary, fallbacks: [], autoFallback: true, plugins: {} });
  expect(musicOf('fallbacks: ["minimax/music-2.6"],').fallbacks).toEqual(["minimax/music-2.6"]);
  expect(musicOf("", "mediaGenerationAutoProviderFallback: false").autoFallback).toBe(false);
});

test("Deepgram's options under its bare id", () => {
  const audio = {
    deepgram: { punctuate: false, smartFormat: true },
    providerOptions: { deepgram: { punctuate: true } },
    models: [{ provider: "deepgram", deepgram: { detectLanguage: true } }],
  };
  expect(parseConfig(JSON.stringify({ tools: { media: { audio } } })).config.media.audio).toMatchObject({
    providerOptions: { deepgram: { punctuate: true, smartFormat: true } },
    models: [{ providerOptions: { deepgram: { detectLanguage: true } } }],
  });
});
