import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { packagePath } from "@mediabus/toolchain/package-path";
import { build } from "esbuild";

/** The commits that were released, oldest first. */
export const releases = ["635f03d", "f2ed074", "eb8d853"];

const cwd = packagePath();
/** A shallow clone lacks them. */
export const hasReleases = releases.every(
  (release) => spawnSync("git", ["cat-file", "-e", `${release}^{commit}`], { cwd }).status === 0,
);

/** Fills a folder with a release's source. It has its own workspaces, and today's copies of other packages. */
export function unpackRelease(release: string, folder: string) {
  const paths = ["package.json", "sst.config.ts", "infra", "packages"];
  const archive = execFileSync("git", ["archive", release, ...paths], { cwd, maxBuffer: Infinity });
  execFileSync("tar", ["-xf", "-", "-C", folder], { input: archive });
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync(packagePath("node_modules"))) {
    const target = name === "@mediabus" ? join(folder, "packages") : packagePath("node_modules", name);
    symlinkSync(target, join(folder, "node_modules", name));
  }
}

/** Gives the path of one module of an unpacked release, bundled with all that it imports. */
export async function bundleReleased(folder: string, entry: string) {
  const outfile = join(folder, `${basename(entry, ".ts")}.mjs`);
  await build({
    entryPoints: [join(folder, entry)],
    banner: { js: `const require = process.getBuiltinModule("module").createRequire(import.meta.url);` },
    mainFields: ["module", "main"],
    bundle: true,
    platform: "node",
    format: "esm",
    outfile,
  });
  return outfile;
}
