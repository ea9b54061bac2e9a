import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { keyNamesFor } from "./key-names.ts";

const namesOf = (use, media = {}, file = {}) =>
  keyNamesFor(parseConfig(JSON.stringify({ tools: { media }, ...file })).config, use, catalog);
const google = ["GEMINI_API_KEY", "GOOGLE_API_KEY"];

test("a configured chain gets its entries' keys and no others", () => {
  const models = [
    { provider: "openai", profile: "work" },
    { provider: "groq", preferredProfile: "b" },
    { command: "/bin/gemini", args: ["{{MediaPath}}"] },
    { command: "whisper-cli" },
  ];
  expect(namesOf("audio", { audio: { models } })).toEqual([
    "OPENAI_API_KEY_WORK",
    "GROQ_API_KEY_B",
    "GROQ_API_KEY",
    ...google,
  ]);
});

test("a detected chain gets the key of every provider that it could detect", () => {
  const file = { agents: { defaults: { model: "xai/a", imageModel: "zai/b" } }, models: { providers: { mine: {} } } };
  expect(namesOf("audio", {}, file)).toEqual([
    "OPENAI_API_KEY",
    "GROQ_API_KEY",
    "DEEPGRAM_API_KEY",
    ...google,
    "MISTRAL_API_KEY",
  ]);
  expect(namesOf("image", {}, file)).toEqual(expect.arrayContaining(["XAI_API_KEY", "ZAI_API_KEY", "MINE_API_KEY"]));
});

test("video gets the keys of the chains that its fallback may use", () => {
  expect(namesOf("video", { video: { fallback: false } })).toEqual(google);
  expect(namesOf("video", { image: { enabled: false }, models: [{ provider: "groq" }] })).toEqual([
    ...google,
    "GROQ_API_KEY",
  ]);
});

test("music gets its own vendors' keys", () => {
  const names = namesOf("music");
  expect(names).toEqual(
    expect.arrayContaining([...google, "MINIMAX_API_KEY", "MINIMAX_OAUTH_TOKEN", "COMFY_CLOUD_API_KEY"]),
  );
  expect(names).not.toContain("OPENAI_API_KEY");
});
