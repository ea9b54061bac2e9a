// Usage: node export-for-image.ts <runtime | whisper> <destination> [model size]
// Runs in the Dockerfile's build stages. It installs the same pinned tools as on a developer's machine, and copies out
// only what a worker loads.
import { copyFileSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { whisperModelSizes } from "@mediabus/core/tools";
import { cacheDirectory } from "./cache.js";
import { ensureTools } from "./ensure.ts";
import { printProgress } from "./progress.js";
import { run } from "./run.js";

const [part, destination = "", size] = process.argv.slice(2);
await (part === "whisper" ? exportWhisper() : exportRuntime());

async function exportWhisper(): Promise<void> {
  const model = whisperModelSizes.find((known) => known === size);
  if (!model) throw new Error(`WHISPER_MODEL must be one of ${whisperModelSizes.join(", ")}.`);
  const tools = await ensureTools({ needs: ["whisper"], model, progress: printProgress });
  copy(tools.whisperEnginePath, "bin/whisper-engine");
  copy(tools.whisperCliPath, "bin/whisper-cli");
  copy(join(dirname(tools.whisperCliPath), "LICENSE"), "share/whisper/LICENSE");
  copy(tools.whisperModelPath, "share/whisper/model.bin");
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

function copy(source: string, path: string): void {
  mkdirSync(dirname(join(destination, path)), { recursive: true });
  copyFileSync(source, join(destination, path));
}
