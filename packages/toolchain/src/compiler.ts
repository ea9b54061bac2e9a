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

// Without OpenMP, ggml's threads spin while they wait, which is ruinous on a busy machine. Apple's compiler has none.
const threadFlags = isLinux ? ["-fopenmp", "-DGGML_USE_OPENMP"] : [];
const systemFlags = isLinux ? ["-D_GNU_SOURCE"] : ["-D_DARWIN_C_SOURCE"];
const linkFlags = isLinux ? ["-static-libstdc++", "-static-libgcc", "-l:libgomp.a", "-ldl", "-s"] : [];

export interface Unit {
  /** A file of ours by its absolute path, or one of a pinned library by its path in there. */
  source: string;
  flags: string[];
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

/** Changes with any source, header or flag of ours that goes into the program. It needs no compiler. */
export function fingerprint(units: Unit[]): string {
  return digest([...units.flatMap(inputsOf), ...linkFlags]);
}

/**
 * Builds a program that needs only the C library at run time. Units are compiled on every core, in the order given,
 * and their objects are kept, so that an edit rebuilds only what it touches. Relative paths start at `root`.
 */
export async function buildProgram(program: string, units: Unit[], root: string, progress: Progress): Promise<void> {
  const compiler = await findCompiler(progress);
  const version = await run(compiler, ["--version"]);
  const folder = cachePath("objects");
  await mkdir(folder, { recursive: true });
  const jobs = units.map((unit) => ({
    unit,
    object: join(folder, `${basename(unit.source)}-${digest([version, ...inputsOf(unit)])}.o`),
  }));
  const queue = jobs.values();
  const work = async (): Promise<void> => {
    for (const { unit, object } of queue) {
      if (existsSync(object)) continue;
      const unfinished = `${object}.${randomUUID()}`;
      await run(compiler, [...flagsOf(unit), "-c", unit.source, "-o", unfinished], { cwd: root });
      await rename(unfinished, object);
    }
  };
  await sideBySide(Array.from({ length: availableParallelism() }, work));
  await run(compiler, [...jobs.map(({ object }) => object), "-pthread", ...linkFlags, "-o", program]);
}

function flagsOf({ source, flags }: Unit): string[] {
  const language = source.endsWith(".c") ? ["-x", "c", "-std=gnu11"] : ["-std=gnu++17"];
  return [...language, "-DNDEBUG", ...systemFlags, ...threadFlags, ...cpuFlags(), ...flags];
}

/** Where our files are plays no part, so checkouts share their objects. */
function inputsOf(unit: Unit): string[] {
  const texts = isAbsolute(unit.source) ? [...withHeaders(unit.source).values()] : [unit.source];
  return [unit.pin, ...flagsOf(unit), ...texts];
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
