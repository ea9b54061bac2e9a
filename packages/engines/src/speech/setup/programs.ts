import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { buildProgram, fingerprint, type Unit } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { kernelUnits, ownUnit, sourcesIn } from "../../native/sources.ts";
import { ensureSource, exampleUnits, libraryUnits } from "./library.ts";

interface Program {
  /** Where it is, or will be. Its folder is named after all that it is built from. */
  path: string;
  ensure(progress: Progress): Promise<string>;
}

export function engineProgram(): Program {
  return program("speech-engine", "the speech engine", [...sourcesIn("speech/native").map(ownUnit), ...kernelUnits()]);
}

/** whisper.cpp's own `whisper-cli` or `whisper-server`. */
export function stockProgram(name: "cli" | "server"): Program {
  return program(`whisper-${name}`, `whisper-${name}`, [...libraryUnits(), ...exampleUnits(name)], ensureSource);
}

/** `ensureRoot` gives the folder of the units that are not ours. */
function program(file: string, title: string, units: Unit[], ensureRoot?: typeof ensureSource): Program {
  const name = `${file}-${fingerprint(units)}`;
  const path = join(cachePath(name), file);
  return {
    path,
    async ensure(progress) {
      const install = async ({ directory }: { directory: string }): Promise<void> =>
        buildProgram(join(directory, file), units, (await ensureRoot?.(progress)) ?? directory, progress);
      await installOnce({ name, title, install }, progress);
      return path;
    },
  };
}
