import { expect, test } from "vitest";
import { errorFacts } from "./telemetry.ts";

test("an error is logged by its name and place, without its message", () => {
  const facts = errorFacts(Object.assign(new RangeError("private words\n    at home"), { code: "EACCES" }));
  expect(facts).toEqual({ error: "RangeError EACCES", stack: expect.stringContaining("telemetry.test.ts") });
  expect(JSON.stringify(facts)).not.toMatch(/private|at home/);
});
