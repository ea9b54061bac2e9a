import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { comfyMusic } from "../../../../test/support/music-vendors.ts";

const media = (section) => ({ tools: { media: section } });
const denying = (...matches) =>
  media({ audio: { scope: { rules: matches.map((match) => ({ action: "deny", match })) } } });
const comfy = (music) => ({ plugins: { entries: { comfy: { config: { music: { ...comfyMusic, ...music } } } } } });
const warningsOf = (file) => parseConfig(JSON.stringify(file)).warnings;
const [openai, groq] = [{ provider: "openai" }, { provider: "groq" }];
const baseUrl = "https://gateway.example.com/v1";

test.each([
  [media({ models: [{ ...groq, apiKey: "k" }] }), "models[0].apiKey is never read or deployed. Set GROQ_API_KEY"],
  [{ models: { providers: { gemini: { apiKey: "k" } } } }, "Set GEMINI_API_KEY"],
  [{ plugins: { entries: { comfy: { config: { apiKey: "k" } } } } }, "Set COMFY_API_KEY"],
  [
    { models: { providers: { a: { headers: { k: { source: "file", id: "K" } } } } } },
    "providers.a.headers.k is left out",
  ],
  [media({ audio: { request: { proxy: {} } } }), "tools.media.audio.request has no effect"],
  [media({ audio: { attachments: { maxAttachments: 3 } } }), 'has no effect without mode: "all"'],
  [media({ audio: { models: [{ ...openai, capabilities: ["image"] }] } }), "audio.models[0] is never used"],
  [media({ audio: { models: [openai], preferredModel: "groq/x" } }), "preferredModel matches no audio entry"],
  [media({ models: [{ provider: "opnai", model: "gpt-5.2" }] }), 'Did you mean "openai"?'],
  [media({ video: { models: [openai] } }), "video.models[0]: The provider openai does not read video"],
  [{ media: { audio: {} } }, "media.audio is ignored. mediabus reads tools.media.audio"],
  [{ media: { models: [openai] } }, "media.models is ignored. mediabus reads tools.media.models"],
  [{ tools: { concurrency: 1 } }, "tools.concurrency is ignored"],
  [{ agents: { imageModel: "openai/a" } }, "agents.imageModel is ignored. mediabus reads agents.defaults.imageModel"],
  [{ dailyBudgetUsd: 1 }, 'dailyBudgetUsd is ignored. mediabus reads tenants["*"].dailyBudgetUsd'],
  [{ agents: { defaults: { dailyBudgetUsd: 1 } } }, "agents.defaults.dailyBudgetUsd is ignored"],
  [{ tools: { maxBacklog: 1 } }, "tools.maxBacklog is ignored"],
  [{ tools: { tenants: {} } }, "tools.tenants is ignored. mediabus reads tenants."],
  [{ agents: { retentionDays: 1 } }, "agents.retentionDays is ignored. mediabus reads retentionDays."],
  [{ agents: { defaults: { prices: {} } } }, "mediabus reads agents.defaults.musicGenerationModel.prices"],
  [{ models: { openai: { baseUrl } } }, "openai.baseUrl is ignored. mediabus reads models.providers.openai.baseUrl"],
  [{ models: { mine: { headers: {} } } }, "mediabus reads models.providers.mine.headers"],
  [{ gemini: { baseUrl } }, "mediabus reads models.providers.gemini.baseUrl"],
  [{ models: { baseUrl } }, "models.baseUrl is ignored"],
  [
    { models: { providers: { openai: { url: baseUrl } } } },
    "url is ignored. mediabus reads models.providers.openai.baseUrl",
  ],
  [{ models: { providers: { mine: { api_base: baseUrl } } } }, "mine.api_base is ignored"],
  [{ providers: {} }, "mediabus reads models.providers"],
  [{ plugins: { comfy: {} } }, "mediabus reads plugins.entries.comfy"],
  [media({ audio: { providerOptions: { deepgarm: {} } } }), 'matches no provider here. Did you mean "deepgram"?'],
  [media({ models: [{ ...groq, providerOptions: { openai: {} } }] }), "models[0].providerOptions.openai matches no"],
  [{ models: { providers: { mine: { baseUrl, api: "anthropic-messages" } } } }, "providers.mine.api is ignored"],
  [{ tools: { video: {} } }, "tools.video is ignored"],
  [{ agents: { defaults: { musicGenerationModel: "gogle/lyria-3.5" } } }, '"gogle/lyria-3.5", which no provider has'],
  [
    { plugins: { entries: { comfy: { config: { music: { workflow: { nodes: [] }, promptNodeId: 1 } } } } } },
    "Export (API)",
  ],
  [media({ image: { attachments: { mode: "all" } } }), "image.attachments.mode has no effect without maxAttachments"],
  [denying({ keyPrefix: "discord:*" }), "audio.scope.rules[0].match.keyPrefix is plain text, and no pattern"],
  [denying({ rawKeyPrefix: "^discord" }), "match.rawKeyPrefix is plain text"],
  [denying({ channel: "*" }), "match.channel is one name"],
  [denying({ channel: "slack, discord" }), "match.channel is one name"],
  [denying({}, { channel: "slack" }), "rules[1] is never reached: rules[0]"],
  [denying({ keyPrefix: "TG:" }, { rawKeyPrefix: "tg:4", chatType: "dm" }), "rules[1] is never reached: rules[0]"],
  [media({ audio: { scope: { rules: [{ action: "allow", match: { channel: "a" } }] } } }), 'Set default: "deny"'],
  [media({ audio: { echoFormat: "> {transcript}" } }), "echoFormat has no effect without echoTranscript"],
  [media({ audio: { localFallback: false, localModel: "small" } }), "localModel has no effect"],
  [media({ image: { language: "de" } }), "image.language has no effect"],
  [media({ models: [{ command: "whisper-cli", model: "small" }] }), "tools.media.models[0].model has no effect"],
  [{ agents: { defaults: { musicGenerationModel: "google", mediaModels: { music: "minimax" } } } }, "Keep one"],
  [{ agents: { defaults: { musicGenerationModel: "comfy" } } }, "gives it no workflow"],
  [comfy({ inputImageNodeId: undefined, inputImageInputName: "image" }), "has no effect without inputImageNodeId"],
  [comfy({ seedNodeId: undefined, seedInputName: "salt" }), "The workflow has no seed"],
  [comfy({ workflowPath: "a.json" }), "workflowPath has no effect beside workflow"],
])("%j is warned of", (file, words) => expect(warningsOf(file)).toEqual([expect.stringContaining(words)]));

test.each([
  media({ audio: { baseUrl, models: [openai, { ...openai, model: "whisper-1" }] } }),
  media({ audio: { baseUrl, models: [openai, { ...groq, baseUrl: "https://api.groq.com/openai/v1" }] } }),
  media({ video: { baseUrl } }),
  { agents: { defaults: { maxConcurrent: 4 } }, models: { mode: "merge" }, talk: { baseUrl, apiKey: "k" } },
  media({ image: { attachments: { mode: "all", maxAttachments: 1 } } }),
  media({ audio: { echoTranscript: false, echoFormat: "> {transcript}" } }),
  media({ audio: { localFallback: false, localModel: "small", models: [{ type: "engine", id: "speech" }] } }),
  denying({ keyPrefix: "tg:4" }, { keyPrefix: "tg:" }, { channel: "a", chatType: "dm" }, { channel: "a" }, {}),
  comfy({ seedInputName: "seed" }),
  media({ audio: { providerOptions: { Gemini: {}, mine: {} }, models: [{ provider: "mine", model: "a", baseUrl }] } }),
  { models: { providers: { mine: { baseUrl, api: "openai-completions" }, anthropic: { api: "anthropic-messages" } } } },
  media({ audio: { baseUrl, enabled: false } }),
])("%j is not", (file) => expect(warningsOf(file)).toEqual([]));

test("a header that names what cannot be looked up is not sent as it stands", () => {
  const headers = { Authorization: `Bearer \${token}`, "X-Team": "a" };
  const { config, warnings } = parseConfig(JSON.stringify({ models: { providers: { openai: { headers } } } }));
  expect(config.providers.openai.headers).toEqual({ "x-team": "a" });
  expect(warnings).toEqual([expect.stringContaining("Authorization is left out")]);
});

test.each([
  [{ audio: { baseUrl, models: [openai, groq] } }, "tools.media.audio.baseUrl would apply to openai, groq,"],
  [{ models: [groq], audio: { headers: { k: "1" }, models: [openai] } }, "audio.headers would apply to openai, groq,"],
  [{ image: { headers: { "x-key": "1" } } }, "tools.media.image.headers would apply to openai, anthropic, google,"],
  [{ audio: { baseUrl, preferredModel: "openai/whisper-1" } }, "audio.baseUrl would apply to openai, groq,"],
  [{ video: { baseUrl, preferredModel: "amazon-bedrock/nova" } }, "baseUrl would apply to amazon-bedrock, google,"],
])("%j could send one vendor's secret to another, and is refused", (section, problem) => {
  expect(() => warningsOf(media(section))).toThrow(problem);
});

test.each([
  { audio: { baseUrl, headers: { k: "1" }, models: [openai, { ...openai, model: "other" }] } },
  { audio: { baseUrl, models: [openai, { ...groq, baseUrl: "https://groq.example.com" }] } },
  { audio: { baseUrl, enabled: false } },
  { video: { baseUrl } },
])("%j reaches one provider at most", (section) => expect(warningsOf(media(section))).toEqual([]));
