import { catalog } from "@mediabus/runtime/catalog";
import { expect, test } from "vitest";
import { parseConfig } from "../../../../test/support/config.ts";
import { retirementWarnings } from "./retirements.ts";

const warningsOf = (file, today = "2027-01-01", known = catalog) =>
  retirementWarnings(parseConfig(JSON.stringify(file)).config, known, new Date(today));
const withAudio = (audio) => ({ tools: { media: { audio } } });
const whisper = { provider: "openai", model: "whisper-1" };

test.for([
  ["2027-02-25T23:59Z", "ends"],
  ["2027-02-26T00:00Z", "ended"],
])("on %s whisper-1 %s", ([today, verb]) => {
  expect(warningsOf(withAudio({ models: [whisper] }), today)).toEqual([
    expect.stringContaining(`models[0]: openai/whisper-1 ${verb} on 2027-02-26. Use gpt-transcribe. It gives no times`),
  ]);
});

test.for([
  [{ tools: { media: { models: [{ provider: "gemini", model: "gemini-3-pro-preview" }] } } }, "ended on 2026-03-09"],
  [withAudio({ preferredModel: "openai/gpt-4o-transcribe-diarize" }), "ends on 2027-02-26"],
  [{ agents: { defaults: { imageModel: { fallbacks: ["anthropic/claude-opus-4-5"] } } } }, "ends on 2027-01-22"],
  [{ agents: { defaults: { model: "anthropic/claude-opus-4-5" } } }, "ends on 2027-01-22"],
])("%j is warned of once", ([file, words]) => {
  expect(warningsOf(file)).toEqual([expect.stringContaining(words)]);
});

test("a music model is warned of", () => {
  const retirements = [{ models: ["music-2.6"], endsOn: "2027-03-01", successor: "music-3.0" }];
  const known = { ...catalog, vendors: catalog.vendors.map((vendor) => ({ ...vendor, retirements })) };
  const file = { agents: { defaults: { musicGenerationModel: "minimax/music-2.6" } } };
  expect(warningsOf(file, undefined, known)).toEqual([expect.stringContaining("minimax/music-2.6 ends")]);
});

test.for([
  withAudio({ models: [{ ...whisper, baseUrl: "http://localhost:8000/v1" }] }),
  withAudio({ models: [whisper], enabled: false }),
])("%j calls no model that ends", (file) => {
  expect(warningsOf(file)).toEqual([]);
});

test("no default, and no successor, has an announced end", () => {
  for (const { models, music, retirements = [] } of catalog.vendors) {
    const advised = [...Object.values(models), music?.models[0], ...retirements.map(({ successor }) => successor)];
    expect(retirements.flatMap((retirement) => retirement.models).filter((id) => advised.includes(id))).toEqual([]);
  }
});
