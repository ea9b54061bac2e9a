import { createHash, randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { cachePath } from "./cache.js";
import { createCondaEnvironment } from "./conda.js";
import { installOnce } from "./install-once.js";
import type { Progress } from "./progress.js";
import { run } from "./run.js";
import { sideBySide } from "./toolset.ts";

const isLinux = process.platform === "linux";
const condaCompiler = { name: "gxx-13", title: "a C++ compiler", packages: ["gxx=13"] };
const condaOpenMp = { name: "llvm-openmp-1", title: "OpenMP's library", packages: ["llvm-openmp>=18"] };

/** What a program is built for. */
export interface Target {
  /** Without one, `findCompiler` chooses. */
  compiler?: string;
  /** These come after a unit's own, and so overrule them. */
  flags: string[];
  linkFlags: string[];
}

/** For a program that needs only the C library at run time. Without OpenMP, ggml's threads would spin while they wait. */
export const linux: Target = {
  flags: ["-D_GNU_SOURCE", "-fopenmp", "-DGGML_USE_OPENMP"],
  linkFlags: ["-static-libstdc++", "-static-libgcc", "-l:libgomp.a", "-ldl", "-s"],
};

/** Apple's compiler understands OpenMP when told behind its driver's back, but brings no library for it. */
const macOs: Target = { flags: ["-D_DARWIN_C_SOURCE", "-Xclang", "-fopenmp"], linkFlags: [] };

const system = isLinux ? linux : macOs;
export const thisMachine: Target = { ...system, flags: [...system.flags, ...cpuFlags()] };

export interface Unit {
  /** A file of ours by its absolute path, or one of a pinned library by its path in there. */
  source: string;
  flags: string[];
  /** Flags that change no object, and so no name. */
  checks?: string[];
  /** Names the version of the library whose files it reads. */
  pin: string;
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
  return join(await ensureConda(condaCompiler, progress), "bin/g++");
}

async function ensureConda({ name, title, packages }: typeof condaCompiler, progress: Progress): Promise<string> {
  const install = ({ directory, scratch }: { directory: string; scratch: string }): Promise<void> =>
    createCondaEnvironment({ prefix: join(directory, "env"), scratch, packages, progress });
  await installOnce({ name, title, install }, progress);
  return join(cachePath(name), "env");
}

async function openMpLibrary(progress: Progress): Promise<string[]> {
  if (isLinux) return [];
  const folder = join(await ensureConda(condaOpenMp, progress), "lib");
  return [join(folder, "libomp.dylib"), "-Xlinker", "-rpath", "-Xlinker", folder];
}

/** Changes with any source, header or flag of ours that goes into the program. It needs no compiler. */
export function fingerprint(units: Unit[], target: Target = thisMachine): string {
  return digest([...units.flatMap((unit) => inputsOf(unit, target)), ...target.linkFlags]);
}

/**
 * Units are compiled on every core, in the order given, and their objects are kept, so that an edit rebuilds only what
 * it touches. Relative paths start at `root`.
 */
export async function buildProgram(
  program: string,
  units: Unit[],
  root: string,
  progress: Progress,
  target: Target = thisMachine,
): Promise<void> {
  const compiler = target.compiler ?? (await findCompiler(progress));
  const version = await run(compiler, ["--version"]);
  const folder = cachePath("objects");
  await mkdir(folder, { recursive: true });
  const jobs = units.map((unit) => ({
    unit,
    object: join(folder, `${basename(unit.source)}-${digest([version, ...inputsOf(unit, target)])}.o`),
  }));
  const queue = jobs.values();
  const work = async (): Promise<void> => {
    for (const { unit, object } of queue) {
      if (existsSync(object)) continue;
      const unfinished = `${object}.${randomUUID()}`;
      await run(compiler, [...flagsOf(unit, target), ...(unit.checks ?? []), "-c", unit.source, "-o", unfinished], {
        cwd: root,
      });
      await rename(unfinished, object);
    }
  };
  await sideBySide(Array.from({ length: availableParallelism() }, work));
  const linkFlags = [...target.linkFlags, ...(await openMpLibrary(progress))];
  await run(compiler, [...jobs.map(({ object }) => object), "-pthread", ...linkFlags, "-o", program]);
}

function flagsOf({ source, flags }: Unit, target: Target): string[] {
  const language = source.endsWith(".c") ? ["-x", "c", "-std=gnu11"] : ["-std=gnu++17"];
  return [...language, "-DNDEBUG", ...flags, ...target.flags];
}

/** Where our files are plays no part, so checkouts share their objects. */
function inputsOf(unit: Unit, target: Target): string[] {
  const texts = isAbsolute(unit.source) ? [...withHeaders(unit.source).values()] : [unit.source];
  return [unit.pin, ...flagsOf(unit, target), ...texts];
}

/** The text of a file, and of all that it includes by a path from its own folder. */
function withHeaders(path: string, texts = new Map<string, string>()): Map<string, string> {
  const text = readFileSync(path, "utf8");
  texts.set(path, text);
  for (const [, name = ""] of text.matchAll(/^\s*#\s*include "(.+?)"/gm)) {
    const header = join(dirname(path), name);
    if (!texts.has(header) && existsSync(header)) withHeaders(header, texts);
  }
  return texts;
}

function digest(parts: string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 12);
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
