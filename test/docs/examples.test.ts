import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { templateNames } from "@mediabus/core/chain/templates";
import { eventCatalog } from "@mediabus/core/events/catalog";
import { reasons } from "@mediabus/core/failure";
import { parseManifest } from "@mediabus/core/intake/manifest";
import { kinds } from "@mediabus/core/kind";
import { outcomeOf } from "@mediabus/core/verdict";
import { vendors } from "@mediabus/providers/vendors";
import { Ajv } from "ajv";
import JSON5 from "json5";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { parseConfig } from "../support/config.ts";

const repository = join(import.meta.dirname, "../..");
const read = (page) => readFileSync(join(repository, page), "utf8");

const examples = globSync(["README.md", "docs/*.md"], { cwd: repository }).flatMap((page) =>
  [...read(page).matchAll(/^ *```(json[5c]?)\n(.*?)^ *```/gms)].map(([, language, code], index) => ({
    place: `${page}, example ${index + 1}`,
    language,
    code,
  })),
);
const configs = examples.filter(({ language }) => language === "json5");
const manifests = examples.filter(({ code }) => /"(Body|MediaPaths|MediaUrls)":/.test(code));
const events = examples.filter(({ code }) => code.includes('"eventId":'));
const excerpts = examples.filter(({ code, language }) => language === "jsonc" && code.includes('"detail-type":'));

test("the docs have examples of each kind", () => {
  expect(Math.min(configs.length, manifests.length, events.length, excerpts.length)).toBeGreaterThan(0);
});

test.each(configs)("the config in $place loads with no warning", ({ code }) => {
  // The pages do not show the file that a workflowPath names, so it gets the nodes and inputs that they do show.
  const words = [...code.matchAll(/"(\w+)"/g)].map(([, word]) => word);
  const inputs = Object.fromEntries([...words, "text", "seed", "image"].map((word) => [word, ""]));
  const workflow = Object.fromEntries(words.map((word) => [word, { class_type: "Node", inputs }]));
  const { config, warnings } = parseConfig(code, () => JSON.stringify(workflow));
  expect(warnings).toEqual([]);
  expect(config).not.toEqual(parseConfig("{}").config);
});

test.each(manifests)("the manifest in $place loads", ({ code }) => {
  expect(parseManifest(Buffer.from(code)).attachments).not.toEqual([]);
});

test.each(events)("the event in $place fits its schema, with no field left over", ({ code }) => {
  const event = JSON.parse(code);
  const detail = event.detail ?? event;
  const schemas = event.detail ? [eventCatalog[event["detail-type"]]] : Object.values(eventCatalog);
  expect(schemas.map((schema) => schema.safeParse(detail).data)).toContainEqual(detail);
});

test.each(excerpts)("the shortened event in $place has only fields that its schema has", ({ code }) => {
  const event = JSON5.parse(code);
  const schema = z.toJSONSchema(eventCatalog[event["detail-type"]], {
    target: "draft-7",
    override({ jsonSchema }) {
      if (jsonSchema.properties) Object.assign(jsonSchema, { required: [], additionalProperties: false });
    },
  });
  const ajv = new Ajv({ strict: false, validateFormats: false });
  expect(ajv.validate(schema, event.detail), ajv.errorsText()).toBe(true);
  expect(ajv.validate(schema, { ...event.detail, attachments: [{ misspelt: 1 }] })).toBe(false);
});

describe("the reference lists", () => {
  test("each reason with its outcome", () => {
    const page = read("docs/inputs-and-events.md").replace(/ +/g, " ");
    for (const reason of reasons) expect(page).toContain(`| \`${reason}\` | ${outcomeOf({ reason, message: "" })} |`);
  });

  test("each key, default model and template", () => {
    const page = read("docs/configuration.md");
    const models = vendors.flatMap((vendor) => kinds.flatMap((capability) => vendor.models[capability] ?? []));
    for (const name of [...vendors.flatMap((vendor) => vendor.keyNames), ...models, ...templateNames]) {
      expect(page).toContain(`\`${name}\``);
    }
  });
});
