import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import type { Progress } from "./progress.js";
import { run } from "./run.js";

const isLinux = process.platform === "linux";
const condaCompiler = { name: "gxx-13", title: "a C++ compiler", packages: ["gxx=13"] };

// Without OpenMP, ggml's threads spin while they wait, which is ruinous on a busy machine. Apple's compiler has none.
const threadFlags = isLinux ? ["-fopenmp", "-DGGML_USE_OPENMP"] : [];
const systemFlags = isLinux ? ["-D_GNU_SOURCE"] : ["-D_DARWIN_C_SOURCE"];
const linkFlags = isLinux ? ["-static-libstdc++", "-static-libgcc", "-l:libgomp.a", "-ldl", "-s"] : [];

export interface Unit {
  source: string;
  flags: string[];
}

/** The machine's own C++ compiler or, on a Linux that has none, conda-forge's. */
export async function findCompiler(progress: Progress): Promise<string> {
  const own = process.env.CXX || (isLinux ? "g++" : "c++");
  try {
    await run(own, ["--version"]);
    return own;
  } catch (cause) {
    if (!isLinux) throw new Error("A C++ compiler is needed. Run `xcode-select --install`.", { cause });
  }
  const { name, title, packages } = condaCompiler;
  await installOnce(
    {
      name,
      title,
      install: ({ directory, scratch }) =>
        createCondaEnvironment({ prefix: join(directory, "env"), scratch, packages, progress }),
    },
    progress,
  );
  return join(cachePath(name), "env/bin/g++");
}

/** Compiles the units on every core, in the order given, and gives their object files in that order. */
export async function compile(compiler: string, units: Unit[], directory: string): Promise<string[]> {
  const jobs = units.map((unit, index) => ({
    ...unit,
    object: join(directory, `${index}-${basename(unit.source)}.o`),
  }));
  const queue = jobs.values();
  const work = async (): Promise<void> => {
    for (const { source, flags, object } of queue) {
      const language = source.endsWith(".c") ? ["-x", "c", "-std=gnu11"] : ["-std=gnu++17"];
      const common = ["-DNDEBUG", ...systemFlags, ...threadFlags, ...cpuFlags()];
      await run(compiler, [...language, ...common, ...flags, "-c", source, "-o", object]);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return jobs.map(({ object }) => object);
}

/** Links a program that needs only the C library at run time. */
export async function link(compiler: string, objects: string[], program: string): Promise<void> {
  await run(compiler, [...objects, "-pthread", ...linkFlags, "-o", program]);
}

/**
 * What every machine of an architecture that we run on has. Lambda guarantees AVX2 and no more, so a build tuned to
 * the machine that made it could die there with SIGILL. NEON needs no flag: every 64-bit Arm has it.
 */
export function cpuFeatures(): string[] {
  return process.arch === "x64" ? ["AVX", "AVX2", "FMA", "F16C"] : ["NEON"];
}

function cpuFlags(): string[] {
  return process.arch === "x64" ? cpuFeatures().map((feature) => `-m${feature.toLowerCase()}`) : [];
}
