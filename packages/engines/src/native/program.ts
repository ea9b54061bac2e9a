import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";
import { buildProgram, fingerprint, type Unit } from "@mediabus/toolchain/compiler";
import { installOnce } from "@mediabus/toolchain/install-once";
import type { Progress } from "@mediabus/toolchain/progress";
import { kernelUnits, ownUnit, sourcesIn } from "./sources.ts";

export interface Program {
  /** Where it is, or will be. Its folder is named after all that it is built from. */
  path: string;
  ensure(progress: Progress): Promise<string>;
}

/** One of ours, from the C++ in a folder of this package and the kernels. */
export function kernelProgram(file: string, title: string, folder: string): Program {
  return program(file, title, [...sourcesIn(folder).map(ownUnit), ...kernelUnits()]);
}

/** `ensureRoot` gives the folder of the units that are not ours. */
export function program(file: string, title: string, units: Unit[], ensureRoot?: Program["ensure"]): Program {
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
