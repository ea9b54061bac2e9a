import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { scratchFolder } from "../../../test/support/scratch-folder.ts";
import { cachePath } from "./cache.js";
import { buildProgram, findCompiler, fingerprint } from "./compiler.ts";
import { run } from "./run.js";

const compiler = await findCompiler(console.error);
afterEach(() => void vi.unstubAllEnvs());

function project() {
  const folder = scratchFolder();
  const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
  write("main.cpp", '#include <cstdio>\nint answer();\nint main() { std::printf("%d", answer()); }');
  write("answer.cpp", '#include "answer.h"\nint answer() { return tens * 10 + UNITS; }');
  write("answer.h", '#include "tens.h"');
  write("tens.h", "constexpr int tens = 4;");
  const units = (flag = "-DUNITS=2", pin = "1") => [
    { source: join(folder, "main.cpp"), flags: [], pin },
    { source: join(folder, "answer.cpp"), flags: [flag], pin },
  ];
  return { folder, write, units };
}

test("an edit to a header or a flag rebuilds the units that it touches, and no others", async () => {
  vi.stubEnv("CXX", compiler);
  vi.stubEnv("MEDIABUS_CACHE_DIR", scratchFolder());
  const { folder, write, units } = project();
  const output = async (flag?: string) => {
    await buildProgram(join(folder, "program"), units(flag), folder, () => {});
    return run(join(folder, "program"), []);
  };
  expect(await output()).toBe("42");
  write("tens.h", "constexpr int tens = 5;");
  expect(await output()).toBe("52");
  expect(await output("-DUNITS=3")).toBe("53");
  const compiled = readdirSync(cachePath("objects")).map((name) => name.split(".")[0]);
  expect(compiled.sort()).toEqual(["answer", "answer", "answer", "main"]);
});

test("a fingerprint follows the sources, flags and pin, and not where the sources are", () => {
  const { write, units } = project();
  const first = fingerprint(units());
  expect(fingerprint(project().units())).toBe(first);
  const others = [fingerprint(units("-DUNITS=3")), fingerprint(units(undefined, "2"))];
  write("tens.h", "constexpr int tens = 5;");
  expect(new Set([first, ...others, fingerprint(units())]).size).toBe(4);
});
