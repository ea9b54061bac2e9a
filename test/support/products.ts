import { join } from "node:path";
import { expect } from "vitest";

export const productsSource = join(import.meta.dirname, "../native/products.cpp");

/** Takes what `products check` printed. */
export function expectPlainSums(output: string, path: string) {
  const cases = output.trim().split("\n");
  expect(cases).toHaveLength(6);
  for (const [used, name, in8Bits, in16Bits] of cases.map((line) => line.split(" "))) {
    expect(used).toBe(path);
    expect(Number(in8Bits), `${name} in 8 bits`).toBeLessThan(0.03);
    expect(Number(in16Bits), `${name} in 16 bits`).toBeLessThan(0.002);
  }
}
