import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readDocument } from "../support/documents/read.ts";
import { ocrTools } from "../support/pp-ocr.ts";
import { needShared, sharedPath } from "../support/shared.ts";

const { "pp-ocr": tools } = await ocrTools();
const path = sharedPath("media/field/cases.json");
const cases = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
/** They need a key, or a picture of some size to be read. */
const notYetRead = ["xlsx-default-password.xlsx"];
const documents = cases.filter(
  ({ file }) => /\.(docx|xlsx|pptx|od[tsp]|rtf|html|csv|txt)$/.test(file) && !notYetRead.includes(file),
);
const read = (file) => readDocument(readFileSync(sharedPath("media/field", file)), { tools });

test.for(documents)("$file: $right", async ({ file, mustMatch, mustNotMatch }) => {
  const { text, losses } = await read(file);
  const line = text.replace(/\s+/g, " ");
  for (const pattern of mustMatch) expect(line).toMatch(new RegExp(pattern, "u"));
  for (const pattern of mustNotMatch) expect(line).not.toMatch(new RegExp(pattern, "u"));
  expect(losses).toEqual([]);
});

test("the cases are found", (context) => {
  needShared(context);
  expect(documents.length).toBeGreaterThan(25);
});
