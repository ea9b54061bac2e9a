import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { compile, findCompiler, link } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { engineFolder, ensureLibrary, includeFlags, internalsSource, libraryName, libraryObject } from "./library.ts";

export interface WhisperPrograms {
  whisperEnginePath: string;
  whisperCliPath: string;
  whisperServerPath: string;
}

const programName = "whisper-engine";
/** Our kernels need AVX2 and OpenMP. Elsewhere the engine runs on ggml's own. */
const hasKernels = process.arch === "x64" && process.platform === "linux";

/** Named after its sources, so that an edit rebuilds the engine and not the library under it. */
function whisperEngineName(): string {
  const hash = createHash("sha256").update(libraryName);
  for (const path of sources()) hash.update(readFileSync(path));
  return `${programName}-${hash.digest("hex").slice(0, 12)}`;
}

/** Where the programs are, or will be. */
export function whisperPrograms(): WhisperPrograms {
  return {
    whisperEnginePath: join(cachePath(whisperEngineName()), programName),
    whisperCliPath: join(cachePath(libraryName), "whisper-cli"),
    whisperServerPath: join(cachePath(libraryName), "whisper-server"),
  };
}

export async function ensureWhisperEngine(progress: Progress): Promise<WhisperPrograms> {
  const library = await ensureLibrary(progress);
  const install = async ({ directory, scratch }: { directory: string; scratch: string }): Promise<void> => {
    const compiler = await findCompiler(progress);
    const flags = ["-O3", ...(hasKernels ? ["-DWITH_AVX2_KERNELS"] : []), ...includeFlags(library)];
    const units = sources()
      .filter((path) => path.endsWith(".cpp") && path !== internalsSource)
      .filter((path) => hasKernels || !basename(path).startsWith("avx2-"))
      .map((source) => ({ source, flags }));
    const objects = await compile(compiler, units, scratch);
    await link(compiler, [...objects, libraryObject(library)], join(directory, programName));
  };
  await installOnce({ name: whisperEngineName(), title: "the transcription engine", install }, progress);
  return whisperPrograms();
}

function sources(): string[] {
  return readdirSync(engineFolder)
    .filter((name) => /\.(cpp|h)$/.test(name))
    .sort()
    .map((name) => join(engineFolder, name));
}
