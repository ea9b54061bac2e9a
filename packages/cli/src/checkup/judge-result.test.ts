import { expect, test } from "vitest";
import { judgeResult } from "./judge-result.ts";
import { samples } from "./samples.ts";

const stage = { command: String, sstCommand: String, logsCommand: (name) => `logs of ${name}` };
const read = { outcome: "ok", model: "a/b", text: "A blue Umbrella." };

test.for([
  [read, "ok", /^Read by a\/b in 1 s\./],
  [{ ...read, text: "A sign.", ocr: { text: "umbrella" } }, "ok", /Read by/],
  [{ ...read, text: "Thank you." }, "warning", /lacks the word "umbrella".*messages show m1/],
  [{ ...read, partial: true, warnings: ["The end is missing."] }, "warning", /The end is missing/],
  [{ ...read, cached: true, attempts: [{ outcome: "failed", reason: "auth" }] }, "failed", /auth.*secret set/],
  [{ outcome: "skipped", reason: "disabled" }, "skipped", /disabled/],
  [{ outcome: "skipped", reason: "noModel" }, "failed", /tools\.media\.audio\.models/],
  [{ outcome: "failed", reason: "crashed" }, "failed", /logs of audio-worker.*maxMemory/],
  [{ outcome: "failed", reason: "notFound" }, "failed", /15 minutes/],
  [{ outcome: "failed", reason: "ofTheFuture" }, "failed", /ofTheFuture.*messages show m1/],
])("%j is %s", ([attachment, outcome, words]) => {
  const result = { messageId: "m1", attachments: [{ attempts: [], ...attachment }] };

  const finding = judgeResult(result, samples[0], "1 s", stage);

  expect(finding.outcome).toBe(outcome);
  expect(`${finding.found} ${finding.fix}`).toMatch(words);
});
