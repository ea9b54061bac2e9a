import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { eventCatalog } from "./catalog.ts";

const folder = join(import.meta.dirname, "../../../../schemas/events");
const fileOf = (detailType) => `${detailType.toLowerCase().replaceAll(" ", "-")}.json`;

// After changing an event, rewrite the files with: npm test -- packages/core/src/events --update
test.each(Object.entries(eventCatalog))("the published JSON Schema of %s is fresh", async (detailType, schema) => {
  // As input, an object allows fields that it does not list.
  const { $schema, ...detail } = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
  const description = `The \`detail\` of an EventBridge event with the source "mediabus" and this detail type.`;
  const text = `${JSON.stringify({ $schema, title: detailType, description, ...detail }, null, 2)}\n`;

  expect(text).not.toContain('"additionalProperties": false');
  await expect(text).toMatchFileSnapshot(join(folder, fileOf(detailType)));
});

test("every published JSON Schema belongs to an event", () => {
  expect(Object.keys(eventCatalog).map(fileOf)).toEqual(expect.arrayContaining(readdirSync(folder)));
});
