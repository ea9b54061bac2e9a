import { globSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { LongestFirst } from "./test/setup/order.ts";

const root = import.meta.dirname;

// For every Node that the tests start, most of which load the same bundles.
process.env.NODE_COMPILE_CACHE ??= join(root, "node_modules/.cache/mediabus-compiled");
// A warning in our C++ is an error.
process.env.MEDIABUS_STRICT_BUILD ??= "1";

/** Tests that run the engines, the emulator or the bundles in dist/. The others need only ffmpeg. */
const system = [
  "test/!(arm|formats|image|infra|live|openclaw|steps)/**/*.test.ts",
  "test/*.test.ts",
  "packages/cli/**/*.test.ts",
  "packages/**/{speech,stack,here}/**/*.test.ts",
];
const optIn = {
  arm: "test/arm/**/*.test.ts",
  live: "test/live/**/*.live.ts",
  image: "test/image/**/*.test.ts",
  openclaw: "test/openclaw/**/*.test.ts",
};
const everyTest = ["{packages,infra,test,examples}/**/*.test.ts"];

/** Files share processes, since loading takes most of them longer than their tests. These change what others would see. */
const changesItsProcess =
  /vi\.(mock|stub|useFakeTimers|setSystemTime|spyOn)|process\.(chdir|env[.[]\S+ =)|startRig|own process/;

const filesIn = (patterns: string[], exclude: string[] = []): string[] =>
  globSync(patterns, { cwd: root, exclude: ["**/node_modules/**", ...exclude] });

const project = (name: string, include: string[], setup: string[], isolate = true) => ({
  test: {
    name,
    include,
    isolate,
    globalSetup: setup.map((file) => `test/setup/${file}.ts`),
    setupFiles: name === "live" ? [] : ["test/setup/isolation.ts"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});

function projects(name: string, files: string[], setup: string[]) {
  const { apart = [], shared = [] } = Object.groupBy(files, (file) =>
    changesItsProcess.test(readFileSync(join(root, file), "utf8")) ? "apart" : "shared",
  );
  return [project(name, shared, setup, false), project(`${name}-apart`, apart, setup)];
}

// `--mode live`, `image`, `arm` and `openclaw` choose the suites that need vendors' keys, buildah, qemu or a large install.
export default defineConfig(({ mode }) => ({
  test: {
    // One more than the cores, since many tests wait. Each may hold a stack and its models, so memory sets the most.
    maxWorkers: Math.min(availableParallelism() + 1, 4),
    sequence: { sequencer: LongestFirst },
    projects: {
      arm: [project("arm", [optIn.arm], ["ffmpeg"])],
      live: [project("live", [optIn.live], ["ffmpeg", "system"])],
      image: [project("image", [optIn.image], ["ffmpeg", "system"])],
      openclaw: [project("openclaw", [optIn.openclaw], ["ffmpeg", "system"])],
    }[mode] ?? [
      ...projects("unit", filesIn(everyTest, [...system, ...Object.values(optIn)]), ["ffmpeg"]),
      ...projects("system", filesIn(system), ["ffmpeg", "system"]),
    ],
  },
}));
