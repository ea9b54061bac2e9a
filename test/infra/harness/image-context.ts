import { cpSync, globSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { run } from "@mediabus/toolchain/run";
import { expect } from "vitest";

/** All that the Dockerfile copies is there, and its set-up program finds each module and source file that it needs. */
export async function expectCompleteContext(context: string, scratch: string) {
  const dockerfile = readFileSync(join(context, "Dockerfile"), "utf8");
  const sources = [...dockerfile.matchAll(/^COPY (?:--chmod=\d+ )?(?!--)(\S+)/gm)].map(([, source]) => source);
  expect(sources).toContain("dist/handlers/worker");
  expect(sources.filter((source) => source !== "serve" && globSync(source, { cwd: context }).length === 0)).toEqual([]);

  // As the Dockerfile's `programs` stage has them: the workspaces, and no other package.
  cpSync(join(context, "packages"), join(scratch, "packages"), { recursive: true });
  cpSync(join(context, "native"), scratch, { recursive: true });
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(join(scratch, "packages"), join(scratch, "node_modules/@mediabus"));
  const [, program] = /^RUN node (\S+) programs/m.exec(dockerfile);
  const imports = readFileSync(join(scratch, program), "utf8").match(/^import .* from "@mediabus.*/gm);

  // With that program's imports, this loads each toolset, hashes the C++ sources, and names the files that go into the
  // image as they are.
  const listTools = `${imports.join("\n")}
    console.log(JSON.stringify(Object.values(await inspectTools())));`;
  const tools = JSON.parse(await run(process.execPath, ["--input-type=module", "--eval", listTools], { cwd: scratch }));
  const own = tools.filter(({ path, imagePath }) => imagePath && path.startsWith(scratch));
  expect(own.length).toBeGreaterThan(0);
  expect(own.filter(({ installed }) => !installed)).toEqual([]);
}
