import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { packagePath } from "@mediabus/toolchain/package-path";
import { run } from "@mediabus/toolchain/run";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "./support/scratch-folder.ts";

/** The Node that ran `npm test`, before the launcher brought its own. In CI that is Node 20. */
const usersNode = process.env.npm_node_execpath ?? process.execPath;
const otherFolders = `${process.env.PATH}`.split(delimiter).filter((folder) => !folder.includes("node_modules"));
const env = {
  // What `npm test` tells its scripts would point the user's npm back at this project.
  ...Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^(npm_|MEDIABUS_.*_PATH$)/.test(name))
      .map((name) => [name, undefined]),
  ),
  PATH: [dirname(usersNode), ...otherFolders].join(delimiter),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

const typedUse = `
import { connect, type MediaUnderstood, parseEvent } from "mediabus";

export async function bodyOf(path: string): Promise<string> {
  const bus = await connect({ stage: "production" });
  const { messageId } = await bus.upload(path);
  const result: MediaUnderstood = await bus.waitForResult(messageId);
  // @ts-expect-error Were the types lost, this would pass.
  result.body satisfies number;
  return result.body;
}
export const typeOf = (event: unknown): string => parseEvent(event).type;`;

async function tarball() {
  const folder = scratchFolder();
  // The global setup has built dist/, and other tests are running it. The install from git runs `prepare`.
  await run("npm", ["pack", "--ignore-scripts", "--pack-destination", folder], { cwd: packagePath() });
  return join(folder, `${readdirSync(folder)[0]}`);
}

/** A repository that holds the working tree, so that uncommitted changes are tested too. */
async function gitUrl() {
  const cwd = scratchFolder();
  const listing = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: packagePath(),
  });
  for (const file of listing.split("\0").filter((file) => file && existsSync(packagePath(file)))) {
    cpSync(packagePath(file), join(cwd, file));
  }
  const git = (...args: string[]) => run("git", args, { cwd, env: { GIT_CONFIG_GLOBAL: "/dev/null" } });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=test");
  return `git+${pathToFileURL(cwd)}`;
}

describe.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])("installed from %s with the machine's own Node", (_, source) => {
  it("brings only zod along, transcribes a recording, and imports with types", { timeout: 600_000 }, async () => {
    const cwd = scratchFolder();
    const inProject = (command: string, ...args: string[]) => run(command, args, { cwd, env });
    writeFileSync(join(cwd, "package.json"), JSON.stringify({ private: true, type: "module" }));
    await inProject("npm", "install", await source());
    expect(readdirSync(join(cwd, "node_modules")).filter((name) => /^\w/.test(name))).toEqual(["mediabus", "zod"]);

    expect(await inProject("node_modules/.bin/mediabus", "demo", "--json")).toMatch(/blue umbrella/i);

    const listExports = 'console.log(Object.keys(await import("mediabus")).join())';
    expect(await inProject("node", "--input-type=module", "--eval", listExports)).toContain("connect,parseEvent");

    expect(readdirSync(join(cwd, "node_modules/mediabus/dist/openclaw"))).toEqual(
      expect.arrayContaining(["index.mjs", "openclaw.plugin.json", "package.json"]),
    );

    writeFileSync(join(cwd, "use.ts"), typedUse);
    const nodeTypes = ["--types", "node", "--typeRoots", packagePath("node_modules/@types")];
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--skipLibCheck", "false", ...nodeTypes];
    await inProject(packagePath("node_modules/.bin/tsc"), ...flags, "use.ts");
  });
});
