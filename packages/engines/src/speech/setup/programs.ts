import { basename, join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { buildProgram, fingerprint, type Unit } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { kernelUnits, sourcesIn } from "../../native/sources.ts";
import { ensureSource, exampleUnits, internalsSource, libraryUnits, unitOf } from "./library.ts";

interface Program {
  /** Where it is, or will be. Its folder is named after all that it is built from. */
  path: string;
  ensure(progress: Progress): Promise<string>;
}

/** Our kernels for Whisper need AVX2 and OpenMP. Elsewhere it runs on ggml's own. */
const hasKernels = process.arch === "x64" && process.platform === "linux";

export function engineProgram(): Program {
  const units = sourcesIn("speech/native")
    .filter((path) => path !== internalsSource)
    .filter((path) => hasKernels || !basename(path).startsWith("avx2-"))
    .map((source) => unitOf(source, ["-O3", ...(hasKernels ? ["-DWITH_AVX2_KERNELS"] : [])]));
  return program("speech-engine", "the speech engine", [...kernelUnits(), ...units]);
}

/** whisper.cpp's own `whisper-cli` or `whisper-server`. */
export function stockProgram(name: "cli" | "server"): Program {
  return program(`whisper-${name}`, `whisper-${name}`, exampleUnits(name));
}

function program(file: string, title: string, ownUnits: Unit[]): Program {
  const units = [...libraryUnits(), ...ownUnits];
  const name = `${file}-${fingerprint(units)}`;
  const path = join(cachePath(name), file);
  return {
    path,
    async ensure(progress) {
      const install = async ({ directory }: { directory: string }): Promise<void> =>
        buildProgram(join(directory, file), units, await ensureSource(progress), progress);
      await installOnce({ name, title, install }, progress);
      return path;
    },
  };
}
