// Usage: node export-tools.ts <runtime | programs | models> <destination> [speech model] [tools to leave out]...
// Runs in the Dockerfile's build stages. It installs the same pinned tools as on a developer's machine, and copies out
// only what a worker loads.
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { toolVariable } from "@mediabus/core/tools";
import { ensureTools, inspectTools } from "@mediabus/runtime/tools";
import { cacheDirectory } from "@mediabus/toolchain/cache";
import { printProgress } from "@mediabus/toolchain/progress";
import { run } from "@mediabus/toolchain/run";
import { sideBySide } from "@mediabus/toolchain/toolset";

const [part, destination = "", model, ...leftOut] = process.argv.slice(2);
await (part === "runtime" ? exportRuntime() : exportEngines(part === "models"));

/** Whatever cannot be had fails the build: a cached layer would keep the image without it for good. */
async function exportEngines(areModels: boolean): Promise<void> {
  const all = Object.entries(await inspectTools({ speech: { model } })).filter(([, { imagePath }]) => imagePath);
  const wanted = all.filter(([name, { isModel = false }]) => isModel === areModels && !leftOut.includes(name));
  await sideBySide(wanted.map(async ([, { ensure }]) => ensure?.(printProgress)));
  for (const [, { path, imagePath = "" }] of wanted) copy(path, imagePath);
  // The worker finds the files by this, so the Dockerfile need name none of them.
  const variables = all.map(
    ([name, { imagePath }]) => `${toolVariable(name)}=/usr/local/${imagePath}
`,
  );
  if (areModels) writeFileSync(join(destination, "tools.env"), variables.join(""));
  // Lambda runs the image as a user of its own.
  await run("chmod", ["-R", "a+rX", destination]);
}

async function exportRuntime(): Promise<void> {
  const { nodePath, ffmpegPath, ffprobePath } = await ensureTools({ needs: ["ffmpeg"], progress: printProgress });
  await copyWithLibraries(nodePath, "node");
  await copyWithLibraries(ffmpegPath, "ffmpeg");
  await copyWithLibraries(ffprobePath, "ffmpeg");
}

/** conda-forge's programs look for their libraries in ../lib, so the pair of folders can move. */
async function copyWithLibraries(program: string, folder: string): Promise<void> {
  copy(program, join(folder, "bin", basename(program)));
  const libraries = (await run("ldd", [program])).match(/(?<==> )\/\S+/g) ?? [];
  for (const library of libraries.filter((path) => realpathSync(path).startsWith(cacheDirectory()))) {
    const path = join(destination, folder, "lib", basename(library));
    // Node and ffmpeg have some 70 MB of libraries in common.
    const twin = join(destination, "node/lib", basename(library));
    if (existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (existsSync(twin) && readFileSync(twin).equals(readFileSync(library)))
      symlinkSync(relative(dirname(path), twin), path);
    else copyFileSync(library, path);
  }
}

/** A file, or a folder with all that is in it. */
function copy(source: string, path: string): void {
  cpSync(realpathSync(source), join(destination, path), { recursive: true, verbatimSymlinks: true });
}
