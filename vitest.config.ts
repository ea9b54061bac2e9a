import { defineConfig } from "vitest/config";

/** Tests that run whisper.cpp, the emulator or the bundles in dist/. The others need only ffmpeg. */
const system = [
  "test/!(formats|image|infra|live|openclaw|steps)/**/*.test.ts",
  "test/*.test.ts",
  "packages/cli/**/*.test.ts",
  "packages/**/{speech,stack,here}/**/*.test.ts",
];
const optIn = {
  live: "test/live/**/*.live.ts",
  image: "test/image/**/*.test.ts",
  openclaw: "test/openclaw/**/*.test.ts",
};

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

// `--mode live`, `image` and `openclaw` choose the suites that need vendors' keys, buildah or a large install.
export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: 2,
    projects: {
      live: [project("live", [optIn.live], ["ffmpeg", "system"])],
      image: [project("image", [optIn.image], ["ffmpeg", "system"])],
      openclaw: [project("openclaw", [optIn.openclaw], ["ffmpeg", "system"])],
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
