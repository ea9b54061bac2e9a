import * as fc from "fast-check";
import { expect, test } from "vitest";
import { tokenBytes } from "./ggml-file.ts";
import { quantize } from "./ggml-tensor.ts";

test.each([
  ["Ġthe", " the"],
  ["Ċ", "\n"],
  ["ĠFuÃŁball", " Fußball"],
  ["æĻļä¸Ĭ", "晚上"],
  ["ÃŃ", "í"],
])("the token %s stands for %j", (token, text) => {
  expect(Buffer.from(tokenBytes(token)).toString()).toBe(text);
});

test("quantizing moves no value by more than about half a step of its block", async () => {
  const weight = fc.integer({ min: -2_000, max: 2_000 }).map((thousandths) => thousandths / 1_000);
  const property = fc.property(fc.array(weight, { minLength: 64, maxLength: 64 }), (values) => {
    const view = new DataView(quantize(Float32Array.from(values)).buffer);
    for (const [index, value] of values.entries()) {
      const block = Math.floor(index / 32) * 34;
      const step = view.getFloat16(block, true);
      expect(Math.abs(view.getInt8(block + 2 + (index % 32)) * step - value)).toBeLessThanOrEqual(step * 0.6);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a block of zeros stays zero", () => {
  expect([...quantize(new Float32Array(32))]).toEqual(Array(34).fill(0));
});
