import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { run } from "@mediabus/toolchain/run";
import { describe, expect, it } from "vitest";
import { tinyCheckout } from "../../../../test/support/checkout.ts";

const handlers = "packages/functions/src/handlers";
const lazy = "packages/functions/src/lazy.ts";

function project() {
  const { root, write } = tinyCheckout({
    [`${handlers}/greet.ts`]: 'export const handler = async () => (await import("../lazy.ts")).word;',
    [`${handlers}/greet.test.ts`]: "not a handler",
    [`${handlers}/parse.ts`]: 'import JSON5 from "json5"; export const handler = () => JSON5.parse("0x10");',
    [lazy]: 'export const word: string = "hello";',
  });
  symlinkSync(packagePath("node_modules"), join(root, "node_modules"));
  const node = (...args: string[]) => run(process.execPath, args, { cwd: root });
  return {
    write,
    folder: (name: string) => join(root, "dist/handlers", name),
    build: (...flags: string[]) => node("packages/local/src/build/main.js", "handlers", ...flags),
    invoke: (name: string, entry = "index.mjs") =>
      node(
        "--eval",
        `import("./dist/handlers/${name}/${entry}").then((m) => m.handler()).then(String).then(console.log)`,
      ),
  };
}

describe("the build", () => {
  it("bundles each handler, with a dynamic import in a chunk of its own and the licences beside it", async () => {
    const { build, invoke, folder } = project();
    await build();
    expect(readdirSync(folder(""))).toEqual(["greet", "idle", "parse"]);
    expect([await invoke("greet"), await invoke("parse")]).toEqual(["hello\n", "16\n"]);
    expect(readFileSync(join(folder("greet"), "index.mjs"), "utf8")).not.toContain("hello");
    expect(readFileSync(join(folder("parse"), "LICENSES.txt"), "utf8")).toMatch(
      /json5 .*Permission is hereby granted/s,
    );
  });

  it("rebuilds only what a change reaches", async () => {
    const { build, invoke, folder, write } = project();
    await build();
    const untouched = statSync(join(folder("parse"), "index.mjs")).ino;
    write(lazy, 'export const word = "hallo";');
    await build();
    expect(await invoke("greet")).toBe("hallo\n");
    expect(statSync(join(folder("parse"), "index.mjs")).ino).toBe(untouched);
  });

  it("keeps the chunks that a running program may still load, until a clean build", async () => {
    const { build, invoke, folder, write } = project();
    await build();
    const oldEntry = readFileSync(join(folder("greet"), "index.mjs"), "utf8");
    write(lazy, 'export const word = "hallo";');
    await build();
    write("dist/handlers/greet/running.mjs", oldEntry);
    expect(await invoke("greet", "running.mjs")).toBe("hello\n");
    await build("--clean");
    expect(readdirSync(folder("greet")).filter((file) => /^(lazy|running)/.test(file))).toHaveLength(1);
  });

  it.each([
    ["does not compile", "export const = 1;"],
    ["awaits at its top level", "export const handler = await Promise.resolve(1);"],
  ])("reports a handler that %s each time, and builds the others", async (_, source) => {
    const { build, invoke, write } = project();
    write(`${handlers}/broken.ts`, source);
    await expect(build()).rejects.toThrow("handlers/broken.ts:1");
    expect(await invoke("greet")).toBe("hello\n");
    await expect(build()).rejects.toThrow("handlers/broken.ts:1");
  });

  it("lets several run at once", async () => {
    const { build, invoke } = project();
    await Promise.all([build("--clean"), build(), build("--clean")]);
    expect(await invoke("greet")).toBe("hello\n");
  });
});
