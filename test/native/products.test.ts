import { execFileSync, spawnSync } from "node:child_process";
import { packMatrix } from "@mediabus/engines/native/pack-matrix";
import { beforeAll, expect, test } from "vitest";
import { nativeProgram, sanitized } from "../support/native.ts";
import { expectPlainSums, productsSource } from "../support/products.ts";

let program: string;
beforeAll(async () => {
  program = await nativeProgram(productsSource, [], sanitized);
}, 600_000);

// As the engine is started: by default a waiting thread spins for long, which starves a busy machine.
const on = (path: string) => ({ env: { MEDIABUS_CPU: path, GOMP_SPINCOUNT: "3000" }, encoding: "utf8" as const });
const supported = () => execFileSync(program, ["paths"], on("")).trim().split("\n");

test.for(["avx512-vnni", "avx-vnni", "avx2", "neon-i8mm", "neon-dotprod", "portable"])(
  "the %s products agree with plain sums",
  (path, { skip }) => {
    skip(!supported().includes(path), `this processor has no ${path}`);
    expectPlainSums(execFileSync(program, ["check"], on(path)), path);
  },
);

test("the fastest path is the default, and one that is not there is refused", () => {
  expect(execFileSync(program, ["check"], on("")).split(" ")[0]).toBe(supported()[0]);
  expect(spawnSync(program, ["check"], on("sse2"))).toMatchObject({
    status: 1,
    stderr: `MEDIABUS_CPU must be one that this processor has: ${supported().join(", ")}`,
  });
});

test.each([64, 256, 640, 1_024, 4_096])("set-up packs rows of %i weights as the engine does", (length) => {
  const outputs = 22;
  const weights = Float32Array.from(
    { length: outputs * length },
    (_, index) => Math.sin((index * index) % 10_007) ** 3,
  );
  const theirs = new Uint8Array(execFileSync(program, ["pack", `${outputs}`, `${length}`], { input: weights }));
  const ours = packMatrix(weights, outputs);
  expect(ours).toHaveLength(theirs.length);

  const restored = ({ buffer }: Uint8Array) => {
    const scales = new Float32Array(buffer, 0, 32);
    const columnOf = (index: number) => 16 * Math.floor(index / (16 * length)) + (Math.floor(index / 4) % 16);
    return Array.from(new Uint8Array(buffer, scales.byteLength), (byte, i) => (byte - 128) * scales[columnOf(i)]);
  };
  const expected = restored(theirs);
  const errors = restored(ours).map((value, index) => Math.abs(value - expected[index]));
  // A weight is about 0.5, and a step about 0.02.
  expect(errors.reduce((a, b) => Math.max(a, b))).toBeLessThan(0.035);
});
