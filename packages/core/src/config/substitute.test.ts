import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { comfyMusic } from "../../../../test/support/music-vendors.ts";
import { keyNamesFor, keyUses } from "../chain/key-names.ts";
import { resolveChain } from "../chain/resolve.ts";
import { fillHeaders } from "../header-secrets.ts";

const named = (name) => `\${${name}}`;
const env = { HOST: "gateway.test", WHO: `$& ${named("HOST")}`, EMPTY: "", PASS: "planted", MY_TOKEN: "planted" };
const parse = (file, variables = env) => parseConfig(JSON.stringify(file), undefined, variables);
const audio = (section) => ({ tools: { media: { audio: section } } });

test.each([
  [`${named("HOST")}/${named("HOST")}`, "gateway.test/gateway.test"],
  [named("WHO"), env.WHO],
  [`$${named("HOST")}`, named("HOST")],
  [`$HOST ${named("host")} \${HOST`, `$HOST ${named("host")} \${HOST`],
])("%s reads as %s", (prompt, filled) => {
  expect(parse(audio({ prompt }))).toMatchObject({ config: { media: { audio: { prompt: filled } } }, warnings: [] });
});

test("is filled in before a value is judged, in lists, choices and records too", () => {
  const baseUrl = `https://${named("HOST")}/v1`;
  const { config } = parse({
    ...audio({ models: [{ provider: "openai", baseUrl }] }),
    models: { providers: { groq: { baseUrl } } },
    agents: { defaults: { musicGenerationModel: { fallbacks: [`google/${named("HOST")}`] } } },
  });
  expect(JSON.stringify(config).match(/gateway\.test/g)).toHaveLength(3);
});

test.each(["GONE", "EMPTY"])("%s stays as it is written, with a warning, or as the cause of an error", (name) => {
  const cause = `keeps ${named(name)} as it is written: it is not set`;
  const { config, warnings } = parse(audio({ prompt: named(name) }));
  expect([config.media.audio.prompt, warnings]).toEqual([named(name), [expect.stringContaining(cause)]]);
  expect(() => parse(audio({ baseUrl: named(name) }))).toThrow(`tools.media.audio.baseUrl ${cause}`);
});

test("sections that we do not read may name any variable and any file", () => {
  const theirs = { token: named("GONE"), $include: "gone.json5" };
  const file = {
    channels: theirs,
    tools: { web: theirs },
    agents: { list: [theirs] },
    plugins: { entries: { a: theirs } },
  };
  expect(parse(file).warnings).toEqual([]);
});

test("no secret reaches the config or a warning, wherever it is named", () => {
  const headers = { Authorization: `Bearer ${named("PASS")}` };
  const entry = { command: "stt", args: ["{{MediaPath}}", named("MY_TOKEN"), named("PASS")] };
  const parsed = parse({
    ...audio({ models: [entry, { provider: "openai", headers, apiKey: named("MY_TOKEN") }] }),
    plugins: { entries: { comfy: { config: { headers, music: comfyMusic } } } },
  });
  expect(JSON.stringify(parsed)).not.toContain("planted");
  expect(parsed.warnings.filter((warning) => warning.includes("looks like a secret"))).toHaveLength(2);
});

test("values that would swell the config are refused", () => {
  expect(() => parse(audio({ prompt: named("BIG").repeat(9999) }), { BIG: "x".repeat(99_999) })).toThrow("over 1 MiB");
});

test("a header's secret is read when it is sent, from either spelling", async () => {
  const headers = {
    A: `Bearer ${named("PASS")}`,
    B: { source: "env", provider: "default", id: "WHO" },
    C: `$${named("X")}`,
  };
  const { config, warnings } = parse({ models: { providers: { openai: { headers } } } }, {});
  expect(warnings).toEqual([]);
  const fill = (keys) => fillHeaders(config.providers.openai.headers, async () => keys);
  expect(await fill(env)).toEqual({ a: "Bearer planted", b: env.WHO, c: named("X") });
  await expect(fill({ PASS: " " })).rejects.toMatchObject({
    reason: "noKey",
    message: expect.stringContaining("PASS and WHO"),
  });
});

test("a header's secret is granted only to the uses that send it, and its entry is skipped without it", () => {
  const secret = (name) => ({ headers: { [`x-${name}`]: named(`SECRET_${name}`) } });
  const { config } = parse({
    tools: {
      media: { audio: { ...secret("A"), models: [{ provider: "groq", ...secret("B") }] }, video: { fallback: false } },
    },
    models: { providers: { anthropic: secret("C") } },
    plugins: { entries: { comfy: { config: { ...secret("D"), music: comfyMusic } } } },
  });
  const secrets = keyUses.map((use) => [use, keyNamesFor(config, use, catalog).filter((name) => /^SECRET/.test(name))]);
  expect(Object.fromEntries(secrets)).toMatchObject({
    audio: ["SECRET_A", "SECRET_B"],
    image: ["SECRET_C"],
    video: [],
    music: ["SECRET_D"],
  });
  const [entry] = resolveChain(config, "audio", { catalog, clis: [], keyNames: new Set(["GROQ_API_KEY", "SECRET_A"]) });
  expect(entry.unusable).toEqual({ reason: "noKey", message: expect.stringContaining("Set SECRET_B") });
});
