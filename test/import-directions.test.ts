import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { expect, it } from "vitest";
import { scratchFolder } from "./support/scratch-folder.ts";

/** Runs one of the project's checks, with the project's rules, on these files alone. */
function check([tool = "", ...args]: string[], files: Record<string, string>) {
  const root = scratchFolder();
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  for (const file of [".dependency-cruiser.js", "biome.json", ".gitignore", "package.json"]) {
    cpSync(packagePath(file), join(root, file));
  }
  mkdirSync(join(root, "node_modules/@mediabus"), { recursive: true });
  for (const name of ["core", "media", "functions"]) {
    cpSync(packagePath("packages", name, "package.json"), join(root, "packages", name, "package.json"));
    write(`packages/${name}/src/thing.ts`, "export type Thing = string;");
    symlinkSync(join(root, "packages", name), join(root, "node_modules/@mediabus", name));
  }
  for (const name of ["zod", "undici"])
    symlinkSync(packagePath("node_modules", name), join(root, "node_modules", name));
  const { status, stdout, stderr } = spawnSync(packagePath("node_modules/.bin", tool), args, {
    cwd: root,
    encoding: "utf8",
  });
  return { status, output: stdout + stderr };
}

it("refuses each import that goes the wrong way, and no other", () => {
  const { status, output } = check(["depcruise", "packages", "infra", "--output-type=err"], {
    "packages/core/src/fine.ts": 'import "zod"; import "node:crypto"; import "./thing.ts";',
    "packages/media/src/fine.ts": 'import "node:fs"; import "@mediabus/core/thing";',
    "packages/core/src/upwards.ts": 'import "@mediabus/media/thing";',
    "packages/core/src/files.ts": 'import "node:fs";',
    "packages/core/src/network.ts": 'import "undici";',
    "packages/client/src/type-only.ts": 'import type { Thing } from "@mediabus/media/thing"; export type T = Thing;',
    "packages/cli/src/lazy.ts": 'await import("../../functions/src/thing.ts");',
    "packages/local/src/launcher/needy.js": 'import "zod";',
    "packages/core/src/ping.ts": 'import type { Pong } from "./pong.ts"; export type Ping = Pong[];',
    "packages/core/src/pong.ts": 'import type { Ping } from "./ping.ts"; export type Pong = Ping[];',
    "packages/core/src/left/a.ts": 'import "../right/b.ts";',
    "packages/core/src/left/b.ts": "",
    "packages/core/src/right/a.ts": 'import "../left/b.ts";',
    "packages/core/src/right/b.ts": "",
    "infra/handler.ts": 'import "@mediabus/functions/thing";',
  });
  expect(status).not.toBe(0);
  expect(output.match(/[\w-]+: \S+(?= →)/g)?.sort()).toEqual([
    "core-is-pure: packages/core/src/files.ts",
    "core-is-pure: packages/core/src/network.ts",
    "import-direction: infra/handler.ts",
    "import-direction: packages/cli/src/lazy.ts",
    "import-direction: packages/client/src/type-only.ts",
    "import-direction: packages/core/src/upwards.ts",
    "launcher-runs-on-bare-node: packages/local/src/launcher/needy.js",
    "no-cycle: packages/core/src/ping.ts",
    "no-folder-cycle: packages/core/src/left",
    "no-folder-cycle: packages/core/src/right",
  ]);
});

it("refuses process.env and fetch in core alone", () => {
  const source = "export const reply = fetch(String(process.env.URL));\n";
  const { status, output } = check(["biome", "lint", "--reporter=github"], {
    "packages/core/src/impure.ts": source,
    "packages/media/src/fine.ts": source,
  });
  expect(status).not.toBe(0);
  expect(output.match(/(?<=noRestrictedGlobals,file=)[^,]+/g)).toEqual(
    Array(2).fill(expect.stringMatching(/impure.ts$/)),
  );
});
