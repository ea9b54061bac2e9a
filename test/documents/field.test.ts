import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readDocument } from "../support/documents/read.ts";
import { ocrTools } from "../support/pp-ocr.ts";
import { needShared, sharedPath } from "../support/shared.ts";

const { "pp-ocr": tools } = await ocrTools();
const path = sharedPath("media/field/cases.json");
const cases = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
const documents = cases.filter(({ file }) => /\.(pdf|docx|xlsx?|pptx|od[tsp]|rtf|html|csv|txt|vcf)$/.test(file));

test.for(documents)("$file: $right", async ({ file, mustMatch, mustNotMatch, options }) => {
  const content = readFileSync(sharedPath("media/field", file));
  const { text, losses } = await readDocument(content, { tools, ...options?.document });
  const line = text.replace(/\s+/g, " ");
  for (const pattern of mustMatch) expect(line).toMatch(new RegExp(pattern, "u"));
  for (const pattern of mustNotMatch) expect(line).not.toMatch(new RegExp(pattern, "u"));
  expect(losses).toEqual([]);
});

test("the cases are found", (context) => {
  needShared(context);
  expect(documents.length).toBeGreaterThan(40);
});
