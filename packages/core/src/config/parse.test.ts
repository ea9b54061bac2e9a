import { catalog } from "@mediabus/runtime/catalog";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { keyNamesFor } from "../chain/key-names.ts";
import { resolveChain } from "../chain/resolve.ts";
import { Config } from "../config.ts";
import { kinds } from "../kind.ts";
import { ConfigError } from "./config-error.ts";

const inMedia = (text) => `{ tools: { media: { ${text} } } }`;
const inComfy = (text) => `{ plugins: { entries: { comfy: { config: { ${text} } } } } }`;
const cli = (args) => inMedia(`models: [{ command: "x", args: ${JSON.stringify(args)} }]`);

const openClawFile = {
  $schema: "https://example.com/schema.json",
  meta: { lastTouchedVersion: "2026.9.6" },
  env: { OPENAI_API_KEY: "planted" },
  media: { preserveFilenames: true },
  channels: { telegram: { botToken: "planted" } },
  agents: {
    defaults: {
      model: { primary: "gemini/gemini-3-flash-preview", fallbacks: [] },
      models: { "openai/gpt-5.2": { alias: "gpt" } },
      imageGenerationModel: "openai/gpt-image-2",
      videoGenerationModel: "google/veo",
      mediaMaxMb: 20,
      musicGenerationModel: "minimax/music-2.6",
      mediaModels: { image: "x/y", music: { primary: "google/lyria-3.5", timeoutMs: 200_000 } },
    },
    list: [{ id: "main" }],
  },
  models: {
    mode: "merge",
    providers: { Local: { baseUrl: "http://10.0.0.2/v1/", apiKey: "planted", api: "openai-completions", models: [] } },
  },
  tools: {
    web: { search: { apiKey: "planted" } },
    media: {
      models: [{ command: "stt", args: ["{{ AttachmentPath }}"], capabilities: ["audio"], apiKey: "planted" }],
      audio: { preferredModel: "cli:stt", request: { auth: { token: "planted" } } },
    },
  },
  plugins: {
    entries: { other: { config: { token: "planted" } }, comfy: { config: { apiKey: "planted", image: {} } } },
  },
};

describe("loads", () => {
  test.each(["{}", "", "\r\n", "// nothing yet\r\n"])("%j as the defaults", (text) => {
    expect(parseConfig(text)).toMatchObject({
      warnings: text === "{}" ? [] : [expect.stringContaining("empty")],
      config: {
        retentionDays: 30,
        media: {
          concurrency: 2,
          deadlineSeconds: 3600,
          reuse: true,
          audio: { enabled: true, localFallback: true, echoTranscript: false, echoFormat: '📝 "{transcript}"' },
          video: { fallback: true, attachments: { prefer: "first" }, scope: { default: "allow" } },
        },
        music: { fallbacks: [], autoFallback: true },
      },
    });
  });

  test("a BOM and CRLF like a clean file", () => {
    const text = JSON.stringify(openClawFile, null, 2);
    expect(parseConfig(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual(parseConfig(text));
  });

  test("a whole openclaw.json, keeping none of its secrets", () => {
    const parsed = parseConfig(JSON.stringify(openClawFile));
    expect(JSON.stringify(parsed)).not.toContain("planted");
    expect(parsed.config.providers).toEqual({ local: { baseUrl: "http://10.0.0.2/v1", headers: {} } });
    expect(parsed.config.music).toMatchObject({
      primary: "google/lyria-3.5",
      timeoutMs: 200_000,
      defaultProvider: "google",
    });
  });

  test("ComfyUI's settings, with numeric node ids", () => {
    const text = inComfy('mode: "cloud", music: { workflowPath: "w.json", promptNodeId: 3 }');
    const workflow = { 3: { class_type: "Text", inputs: { text: "" } } };
    expect(parseConfig(text, () => JSON.stringify(workflow)).config.music.plugins.comfy).toMatchObject({
      baseUrl: "https://cloud.comfy.org",
      workflow,
      promptNodeId: "3",
      promptInputName: "text",
      pollIntervalMs: 1500,
    });
  });

  test.each([
    ["zh-tw", "zh-TW"],
    ["PT_br", "pt-BR"],
    ["ZH-HANT-tw", "zh-Hant-TW"],
    ...["es-419", "tl", "jw", "deu", "yue", "multi"].map((tag) => [tag, tag]),
  ])("the language %s as %s", (written, language) => {
    const text = inMedia(`audio: { language: "${written}", models: [{ provider: "groq", language: "${written}" }] }`);
    expect(parseConfig(text).config.media.audio).toMatchObject({ language, models: [{ language }] });
  });

  test("a program's own braces", () => {
    const args = ["{{MediaPath}}", "--output-template", "{filename}", "--filter={text}", '{"a":{"b":1}}'];
    expect(parseConfig(cli(args)).config.media.audio.models).toMatchObject([{ args }]);
  });
});

describe("reports", () => {
  test.each([
    ["{\n  tools: ,\n}", "invalid character ',' at line 2, column 10"],
    ["[]", "The file must be an object"],
    ["{ tools: {},\n 'tools' /* again */ : {} }", 'line 2 repeats the key "tools"'],
    ["{ tools: { Media: {} } }", 'tools.Media is not a setting. Did you mean "media"?'],
    [inMedia("audio: { maxbytes: 1 }"), 'tools.media.audio.maxbytes is not a setting. Did you mean "maxBytes"?'],
    [
      inMedia("image: { echoTranscript: true }"),
      "tools.media.image.echoTranscript is not a setting. Use one of: enabled,",
    ],
    [inMedia('audio: { maxBytes: "20MB" }'), "tools.media.audio.maxBytes must be a number"],
    [inMedia('audio: { enabled: "false" }'), "tools.media.audio.enabled must be true or false"],
    [inMedia("audio: { timeoutSeconds: 781 }"), "timeoutSeconds must be at most 780"],
    [inMedia("concurrency: 0"), "tools.media.concurrency must be at least 1"],
    [inMedia('audio: { language: "German" }'), 'language must be a code such as "de"'],
    [inMedia('audio: { language: "jp" }'), 'language is not the code of a language. Did you mean "ja"?'],
    [inMedia('audio: { language: "xx-DE" }'), "language is not the code of a language. Use one such as"],
    ['{ "tools.media.audio.enabled": false }', "a key cannot be a path. Nest it, as in tools: { ... }"],
    ['{ tools: { "media.audio": {} } }', 'tools["media.audio"] is not a setting: a key cannot be a path'],
    [inMedia('audio: { echoFormat: "{{transcript}}" }'), "echoFormat must hold {transcript}"],
    [inMedia('audio: { attachments: { mode: "All" } }'), 'mode is not a valid choice. Did you mean "all"?'],
    [inMedia('audio: { scope: { rules: [{ action: "allow", match: { chanel: "x" } }] } }'), "rules[0].match.chanel is"],
    [inMedia('audio: { baseUrl: "localhost:8080" }'), "baseUrl must be a plain http(s) address"],
    [inMedia('audio: { baseUrl: "https://me:pw@example.com" }'), "baseUrl must be a plain http(s) address"],
    [inMedia('audio: { headers: { a: "1\\r\\nb: 2" } }'), "headers.a must be one line"],
    [inMedia('audio: { headers: { "a b": "1" } }'), 'headers["a b"] is not a valid header name'],
    [inMedia('urls: { allowHosts: ["https://nas.local"] }'), "allowHosts[0] must be a host's name"],
    [inMedia('models: [{ model: "gpt-5.2" }]'), "tools.media.models[0].provider is required"],
    [inMedia('models: [{ provider: "openai/gpt-5.2" }]'), "models[0].provider must be an id"],
    [inMedia('models: [{ provider: "openai." }]'), "models[0].provider must be an id"],
    [inMedia('models: [{ command: "whisper" }]'), "tools.media.models[0].args is required"],
    [inMedia('models: [{ type: "provider", provider: "a", command: "b" }]'), "command does not belong in a provider"],
    [cli(["-f", "{{mediapath}}"]), 'args[1] has the unknown template "mediapath". Did you mean "MediaPath"?'],
    [cli(["{{MediaPath}}", "{OutputDir}"]), "Write {{OutputDir}}"],
    [cli(["{input}"]), 'args[0] has the placeholder "input", which nothing fills. Write {{MediaPath}}'],
    ["{ agents: { defaults: { musicGenerationModel: { fallbacks: 'a' } } } }", "Model.fallbacks must be a list"],
    ["{ models: { providers: { a: { baseURL: 'http://a' } } } }", 'Did you mean "baseUrl"?'],
    [inComfy("music: { promptNodeId: 3 }"), "needs a workflow or a workflowPath"],
    [inComfy("music: { workflow: {} }"), "config.music.promptNodeId is required"],
  ])("%s", (text, words) => expect(() => parseConfig(text)).toThrow(words));

  test("every mistake at once", () => {
    expect(() => parseConfig(inMedia("reuse: 1, audoi: {}, video: { maxChars: 1.5 }"))).toThrow(
      expect.objectContaining({ problems: [expect.any(String), expect.any(String), expect.any(String)] }),
    );
  });

  test("a file past its limits", () => {
    expect(() => parseConfig(`{ a: "${"x".repeat(1024 * 1024)}" }`)).toThrow("over 1 MiB");
    expect(() => parseConfig(inMedia(`models: [${'{ provider: "groq" },'.repeat(51)}]`))).toThrow("at most 50 entries");
    expect(() => parseConfig(`{ a: ${"[".repeat(50_000)}${"]".repeat(50_000)} }`)).toThrow("nested over 64 deep");
  });
});

describe("any input gives a ConfigError, or a config that can be deployed and used", () => {
  const text = JSON.stringify(openClawFile);
  const damaged = fc
    .tuple(fc.nat(text.length), fc.nat(5), fc.string())
    .map(([at, cut, added]) => text.slice(0, at) + added + text.slice(at + cut));
  const keys = [
    "provider",
    "model",
    "command",
    "args",
    "baseUrl",
    "headers",
    "profile",
    "providerOptions",
    "__proto__",
  ];
  const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("openai", "constructor", "http://a", ["x"]));
  const shaped = fc
    .tuple(fc.constantFrom(...kinds), fc.dictionary(fc.constantFrom(...keys), value, { maxKeys: 2 }))
    .map(([kind, entry]) => inMedia(`${kind}: { models: [${JSON.stringify({ provider: "groq", ...entry })}] }`));

  test.each(Object.entries({ damaged, shaped, arbitrary: fc.oneof(fc.json(), fc.string()) }))(
    "%s",
    async (_, input) => {
      const property = fc.property(input, (written) => {
        let config: Config;
        try {
          ({ config } = parseConfig(written));
        } catch (error) {
          return error instanceof ConfigError;
        }
        expect(Config.parse(JSON.parse(JSON.stringify(config)))).toEqual(config);
        return kinds.every((kind) => {
          const keyNames = new Set(keyNamesFor(config, kind, catalog));
          return resolveChain(config, kind, { catalog, keyNames, clis: [] }).every(
            (entry) => entry.unusable?.reason !== "noKey",
          );
        });
      });
      await fc.assert(property, { seed: 1, numRuns: 600 });
    },
  );
});
