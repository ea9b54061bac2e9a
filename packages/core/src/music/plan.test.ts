import { catalog } from "@mediabus/runtime/catalog";
import { describe, expect, it } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { aceStepMusic, comfyMusic } from "../../../../test/support/music-vendors.ts";
import { configWith } from "../../../../test/support/music-world.ts";
import { candidateModels, listProviders } from "./candidates.ts";
import { newTask } from "./new-task.ts";
import { planCandidates } from "./plan.ts";

const allKeys = ["GEMINI_API_KEY", "MINIMAX_API_KEY", "MINIMAX_OAUTH_TOKEN"];
const [clip, pro, minimax] = ["google/lyria-3-clip-preview", "google/lyria-3-pro-preview", "minimax/music-2.6"];
const setup = (defaults = {}, keys = allKeys) => ({ config: configWith(defaults), catalog, keyNames: new Set(keys) });
const image = (contentType = "image/png", bytes = 1000) => ({ uri: "s3://inbox/attachments/a", contentType, bytes });
const plan = (request, given = setup()) => planCandidates({ prompt: "jazz", images: [], ...request }, given)[0];

describe("candidates", () => {
  it("go from the call's model through the configured ones to those with credentials, each once", () => {
    const given = setup({ musicGenerationModel: { primary: minimax, fallbacks: [pro, minimax] } });
    const detected = ["comfy/workflow", clip, "minimax-portal/music-2.6"];
    expect(candidateModels(given, "google/lyria-3.5")).toEqual(["google/lyria-3.5", minimax, pro, ...detected]);
  });

  it("start with the reply model's provider, and leave out those with no key", () => {
    const given = setup({ model: "minimax/MiniMax-M3" }, ["GOOGLE_API_KEY", "MINIMAX_API_KEY"]);
    expect(candidateModels(given)).toEqual([minimax, "comfy/workflow", clip]);
  });

  it("put ElevenLabs, fal and OpenRouter last, even as the reply model's provider", () => {
    const given = setup({ model: "openrouter/auto" }, [
      "FAL_KEY",
      "ELEVENLABS_API_KEY",
      "OPENROUTER_API_KEY",
      ...allKeys,
    ]);
    const providers = candidateModels(given).map((model) => model.split("/")[0]);
    expect(providers).toEqual(["comfy", "google", "minimax", "minimax-portal", "openrouter", "elevenlabs", "fal"]);
  });

  it.each([
    ["music_v2", "elevenlabs/music_v2"],
    ["fal-ai/ace-step", "fal/fal-ai/ace-step"],
    ["openrouter", `openrouter/${pro}`],
  ])("complete %s as %s", (model, label) => expect(candidateModels(setup(), model)[0]).toBe(label));

  it("are only the named ones when automatic fallback is off, in either dialect", () => {
    const given = setup({ mediaModels: { music: { primary: pro } }, mediaGenerationAutoProviderFallback: false });
    expect(candidateModels(given, minimax)).toEqual([minimax, pro]);
  });

  it("include a gateway that has no key only if it is named", () => {
    const { config } = parseConfig('{ models: { providers: { google: { baseUrl: "http://gateway.test" } } } }');
    const given = { config, catalog, keyNames: new Set() };
    expect(candidateModels(given)).toEqual([]);
    expect(plan({ model: "google" }, given).skip).toBeUndefined();
  });

  it.each([
    ["minimax", undefined],
    [undefined, expect.stringMatching(/MINIMAX_API_KEY.*name it/)],
  ])("list a keyless gateway as ready only if it is named (%s)", (musicGenerationModel, needs) => {
    const models = { providers: { minimax: { baseUrl: "http://gateway.test" } } };
    const { config } = parseConfig(JSON.stringify({ models, agents: { defaults: { musicGenerationModel } } }));
    const { providers } = listProviders({ config, catalog, keyNames: new Set() });
    expect(providers.find(({ id }) => id === "minimax")).toMatchObject({ configured: !needs, needs });
  });

  it.each([
    [{ music: { ...comfyMusic, workflow: { nodes: [] } } }, "badRequest", /editor's format/],
    [{ music: { ...comfyMusic, promptNodeId: 77 } }, "badRequest", /promptNodeId is "77"/],
    [{ music: comfyMusic, mode: "cloud" }, "noKey", /Set COMFY_API_KEY/],
  ])("include a workflow that cannot run, whose need the caller hears (%#)", (comfy, reason, cause) => {
    const { config } = parseConfig(JSON.stringify({ plugins: { entries: { comfy: { config: comfy } } } }));
    const start = (...keys) =>
      newTask(
        "id",
        { prompt: "jazz", images: [] },
        { metadata: {} },
        { config, catalog, now: Date.now, keyNames: new Set(keys) },
      );
    expect(start).toThrow(expect.objectContaining({ reason, message: expect.stringMatching(cause) }));
    expect(start("MINIMAX_API_KEY")).toMatchObject({ model: minimax, attempts: [{ outcome: "skipped", reason }] });
  });

  it.each([
    ["google", clip],
    ["Gemini/lyria-3-pro-preview", pro],
    ["lyria-3-pro-preview", pro],
    ["music-2.6", minimax],
    ["comfy/anything", "comfy/workflow"],
  ])("read %s as %s", (written, label) => {
    expect(candidateModels(setup(), written)[0]).toBe(label);
  });
});

describe("hints", () => {
  const hints = { lyrics: "La la", instrumental: false, durationSeconds: 45, format: "wav" };

  it.each([
    ["comfy", ["lyrics", "instrumental", "durationSeconds", "format"], {}],
    ["google", ["durationSeconds", "format"], { lyrics: true, instrumental: false }],
    ["minimax", ["format"], { lyrics: true, instrumental: false, durationSeconds: 45 }],
  ])("that %s cannot honour are ignored with a warning", (model, ignored, applied) => {
    const { settings } = plan({ model, ...hints });
    expect(settings.ignoredOverrides).toEqual(ignored.map((key) => ({ key, value: hints[key] })));
    expect(settings.applied).toEqual({ mode: "generate", timeoutMs: 360_000, ...applied });
    expect(settings.warnings[0]).toMatch(/^Ignored.*format=wav\.$/);
  });

  it("leave the lyrics out of an instrumental, and say so", () => {
    const { settings } = plan({ model: "minimax", lyrics: "La la", instrumental: true });
    expect(settings.applied.lyrics).toBeUndefined();
    expect(settings.warnings.join()).toMatch(/An instrumental has no lyrics/);
  });

  it.each([
    [900, 300],
    [12.5, 13],
    [0.2, 1],
  ])("move a duration of %s s to %s s", (requested, applied) => {
    const { settings } = plan({ model: "minimax", durationSeconds: requested });
    expect(settings.normalization).toEqual({ durationSeconds: { requested, applied } });
    expect(settings.applied.durationSeconds).toBe(applied);
  });

  it("take the call's timeout, then the workflow's, then the config's, within what a step can wait", () => {
    const config = configWith({ musicGenerationModel: { timeoutMs: 1000 } }, { timeoutMs: 2000 });
    const settingsOf = (request) => plan(request, { ...setup(), config }).settings;
    const requests = [{ model: "comfy", timeoutMs: 900_000 }, { model: "comfy" }, { model: "google" }];
    expect(requests.map((request) => settingsOf(request).applied.timeoutMs)).toEqual([900_000, 2000, 1000]);
    expect(settingsOf({ model: "google", timeoutMs: 900_000 }).normalization.timeoutMs.applied).toBe(780_000);
  });
});

describe("hard limits", () => {
  it.each([
    ["minimax", { images: [image()] }, /no reference images/],
    ["comfy", { images: [image(), image()] }, /at most 1 of the 2/],
    ["comfy", { images: [image("image/heic")] }, /cannot read image\/heic/],
    ["google", { images: Array(4).fill(image("image/jpeg", 20e6)) }, /fewer or smaller/],
    ["minimax", { prompt: "x".repeat(2001) }, /2000 characters of prompt/],
    ["minimax", { lyrics: "x".repeat(3501) }, /3500 characters of lyrics/],
    ["acme/tune", {}, /one of: comfy, elevenlabs, fal, google/],
  ])("pass over %s before anything is sent (%#)", (model, request, cause) => {
    expect(plan({ model, ...request }).skip.message).toMatch(cause);
  });

  it("let Google edit with ten images", () => {
    const { settings } = plan({ model: "google", images: Array(10).fill(image("image/heic")) });
    expect(settings.applied).toMatchObject({ mode: "edit", images: 10 });
  });

  it("pass over a workflow that has no place for an image", () => {
    const config = configWith({}, { inputImageNodeId: undefined });
    expect(plan({ model: "comfy", images: [image()] }, { ...setup(), config }).skip.message).toMatch(
      /inputImageNodeId/,
    );
  });

  it.each([
    [{}, [], "noModel", /Set GEMINI_API_KEY/],
    [{ model: "minimax-portal" }, [], "noKey", /Set MINIMAX_OAUTH_TOKEN/],
    [{ images: [image()] }, ["MINIMAX_API_KEY"], "unsupported", /music-2.6 \(unsupported\): It takes no reference/],
  ])("refuse a request that no candidate can take (%#)", (request, keys, reason, cause) => {
    const given = { config: parseConfig("{}").config, catalog, keyNames: new Set(keys) };
    expect(() => newTask("id", { prompt: "jazz", images: [], ...request }, { metadata: {} }, given)).toThrow(
      expect.objectContaining({ reason, message: expect.stringMatching(cause) }),
    );
  });
});

it.each([
  ["comfy", { lyrics: true, durationSeconds: 2 }, []],
  ["elevenlabs", { lyrics: true, durationSeconds: 3 }, []],
  ["fal", { lyrics: true }, ["durationSeconds"]],
  ["fal-ai/ace-step/prompt-to-audio", { durationSeconds: 5 }, ["lyrics"]],
  ["fal-ai/unknown", {}, ["lyrics", "durationSeconds"]],
])("%s is asked for what that very model or workflow honours", (model, applied, ignored) => {
  const given = { ...setup({}, ["FAL_KEY", "ELEVENLABS_API_KEY"]), config: configWith({}, aceStepMusic) };
  const { settings } = plan({ model, lyrics: "La", durationSeconds: 2 }, given);
  expect(settings.applied).toMatchObject(applied);
  expect(settings.ignoredOverrides.map(({ key }) => key)).toEqual(ignored);
});
