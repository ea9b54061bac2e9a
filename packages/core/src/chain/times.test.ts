import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { configFor } from "../message/options.ts";
import { resolveChain } from "./resolve.ts";

const keyNames = new Set(["OPENAI_API_KEY", "GROQ_API_KEY", "GEMINI_API_KEY", "MISTRAL_API_KEY"]);
const models = ["openai", "google", "mistral", "groq"].map((provider) => ({ provider }));
const { config } = parseConfig(JSON.stringify({ tools: { media: { audio: { models } } } }));
const chainFor = (said) =>
  resolveChain(configFor(config, said), "audio", { catalog, keyNames, clis: [] }).filter(({ unusable }) => !unusable);

test.for([
  [{}, "openai google mistral groq parakeet"],
  [{ options: { audio: { words: true } } }, "groq parakeet openai google mistral"],
  [{ options: { audio: { speakers: true } } }, "mistral groq parakeet openai google"],
  [{ options: { audio: { subtitles: "always" } } }, "mistral groq parakeet openai google"],
  [{ options: { audio: { words: true } }, speechOnly: { times: "segments" } }, "mistral groq parakeet openai google"],
])("with %j the entries that give what is asked for come first", ([said, order]) => {
  expect(
    chainFor(said)
      .map(({ label }) => label.split("/")[0])
      .join(" "),
  ).toBe(order);
});

test("a translation goes to each vendor's model that can, and then to our engine", () => {
  const labels = chainFor({ speechOnly: { translates: true } }).map(({ label }) => label);
  expect(labels).toEqual(["openai/whisper-1", "groq/whisper-large-v3", "parakeet"]);
});
