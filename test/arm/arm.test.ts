// Needs Debian's g++-aarch64-linux-gnu and qemu-user. Emulation shows that the code is right, and nothing of its speed.
import { linux, type Target } from "@mediabus/toolchain/compiler";
import { run } from "@mediabus/toolchain/run";
import { beforeAll, describe, expect, test } from "vitest";
import { nativeProgram } from "../support/native.ts";
import { expectPlainSums, productsSource } from "../support/products.ts";

const arm: Target = { ...linux, compiler: "aarch64-linux-gnu-g++", linkFlags: [...linux.linkFlags, "-static"] };

describe.each([
  { cpu: "cortex-a72", paths: ["portable"] },
  { cpu: "neoverse-n1", paths: ["neon-dotprod", "portable"] },
  { cpu: "max", paths: ["neon-i8mm", "neon-dotprod", "portable"] },
])("on qemu's $cpu", ({ cpu, paths }) => {
  let program: string;
  beforeAll(async () => {
    program = await nativeProgram(productsSource, [], arm);
  }, 600_000);
  const products = (command: string) =>
    run("qemu-aarch64", ["-cpu", cpu, program, command], { env: { MEDIABUS_CPU: "", GOMP_SPINCOUNT: "3000" } });

  test("only the paths that it can run are offered", async () => {
    expect((await products("paths")).trim().split("\n")).toEqual(paths);
  });

  test(`${paths[0]} is chosen, and agrees with plain sums`, { timeout: 600_000 }, async () => {
    expectPlainSums(await products("check"), paths[0]);
  });
});
