import { defineConfig } from "vitest/config";

/** Tests that run whisper.cpp, the emulator or the bundles in dist/. The others need only ffmpeg. */
const system = [
  "test/!(formats|image|infra|live|steps)/**/*.test.ts",
  "test/*.test.ts",
  "packages/cli/**/*.test.ts",
  "packages/**/{speech,stack,in-process}/**/*.test.ts",
];
const optIn = { live: "test/live/**/*.live.ts", image: "test/image/**/*.test.ts" };

const project = (name: string, include: string[], setup: string[], exclude: string[] = []) => ({
  test: {
    name,
    include,
    exclude: ["**/node_modules/**", ...exclude],
    globalSetup: setup.map((file) => `test/setup/${file}.ts`),
    setupFiles: name === "live" ? [] : ["test/setup/isolation.ts"],
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});

// `--mode live` and `--mode image` choose the suites that need vendors' keys or buildah.
export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: 2,
    projects: {
      live: [project("live", [optIn.live], ["ffmpeg", "system"])],
      image: [project("image", [optIn.image], ["ffmpeg", "system"])],
    }[mode] ?? [
      project(
        "unit",
        ["{packages,infra,test,examples}/**/*.test.ts"],
        ["ffmpeg"],
        [...system, ...Object.values(optIn)],
      ),
      project("system", system, ["ffmpeg", "system"]),
    ],
  },
}));
