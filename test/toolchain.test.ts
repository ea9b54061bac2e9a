import { readdirSync } from "node:fs";
import { build } from "@mediabus/local/build/build";
import { isStale, listOutputs } from "@mediabus/local/build/outputs";
import { ensureTools } from "@mediabus/local/toolchain/ensure";
import { inspectTools } from "@mediabus/local/toolchain/inspect";
import { run } from "@mediabus/local/toolchain/run";
import { afterEach, expect, it, vi } from "vitest";
import { scratchFolder } from "./support/scratch-folder.ts";

afterEach(() => void vi.unstubAllEnvs());

// The global setup only reports a failed build, which would leave the other tests running the last good one.
it("builds every output from today's source", async () => {
  await build();
  expect(listOutputs().filter(isStale)).toEqual([]);
});

it("has the versions that it reports, and sets up nothing on a second start", async () => {
  const progress = vi.fn();
  const { ffmpegPath, pythonPath } = await ensureTools({ needs: ["ffmpeg", "whisper", "emulator"], progress });
  expect(progress).not.toHaveBeenCalled();

  const { tools } = inspectTools();
  const versionOf = (tool: string) => tools.find(({ name }) => name === tool)?.version;
  expect(tools.filter(({ installed }) => !installed)).toEqual([]);
  expect(await run(ffmpegPath, ["-version"])).toContain(`ffmpeg version ${versionOf("ffmpeg")} `);
  const askPython = "from importlib.metadata import version; print(version('ministack'))";
  expect(await run(pythonPath, ["-c", askPython])).toBe(`${versionOf("MiniStack")}\n`);
});

it("reports what an empty cache lacks, and installs none of it", () => {
  const cache = scratchFolder();
  vi.stubEnv("MEDIABUS_CACHE_DIR", cache);
  const missing = inspectTools("tiny").tools.filter(({ installed }) => !installed);
  expect(missing.map(({ name }) => name)).toEqual(["ffmpeg", "whisper.cpp", "Whisper model", "MiniStack"]);
  expect(readdirSync(cache)).toEqual([]);
});
