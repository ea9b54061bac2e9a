import { catalog } from "@mediabus/runtime/catalog";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import * as z from "zod";
import { configFileOf } from "./file.ts";

const schema = {
  title: "mediabus config",
  ...z.toJSONSchema(configFileOf(catalog), { io: "input", target: "draft-7" }),
};

test("the published schema is fresh (`vitest -u` rewrites it)", async () => {
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot("../../../../schemas/config.schema.json");
});

test("an editor accepts other sections, and marks a mistake in ours", () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
  const withEntry = (entry) => ({ $schema: "x", channels: {}, tools: { web: {}, media: { models: [entry] } } });
  expect(isValid(withEntry({ provider: "openai", maxChars: 5 }))).toBe(true);
  expect(isValid(withEntry({ provider: "openai", maxChars: "5" }))).toBe(false);
  expect(isValid(withEntry({ provider: "openai", maxchars: 5 }))).toBe(false);
  expect(isValid({ tools: { media: { audoi: {} } } })).toBe(false);
});
