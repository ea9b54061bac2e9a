import { readdirSync } from "node:fs";
import { build } from "@mediabus/local/build/build";
import { isStale, listOutputs } from "@mediabus/local/build/outputs";
import { ensureTools, inspectTools } from "@mediabus/runtime/tools";
import { run } from "@mediabus/toolchain/run";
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
  const { ffmpegPath, pythonPath } = await ensureTools({ needs: ["ffmpeg", "speech", "emulator"], progress });
  expect(progress).not.toHaveBeenCalled();

  const tools = Object.values(await inspectTools());
  const versionOf = (tool: string) => tools.find(({ name }) => name === tool)?.version;
  // A hub's mirror may lack PP-OCR, and then its runtime is not fetched either. No test asks CAM++'s hub.
  expect(tools.filter(({ installed, path }) => !installed && !/pp-ocr-|onnxruntime-|campplus-/.test(path))).toEqual([]);
  expect(await run(ffmpegPath, ["-version"])).toContain(`ffmpeg version ${versionOf("ffmpeg")} `);
  const askPython = "from importlib.metadata import version; print(version('ministack'))";
  expect(await run(pythonPath, ["-c", askPython])).toBe(`${versionOf("MiniStack")}\n`);
});

it("reports what an empty cache lacks, and installs none of it", async () => {
  const cache = scratchFolder();
  vi.stubEnv("MEDIABUS_CACHE_DIR", cache);
  const missing = Object.values(await inspectTools({ speech: { model: "tiny" } })).filter(
    ({ name, installed }) => name && !installed,
  );
  expect(missing.map(({ name }) => name)).toEqual([
    "ffmpeg",
    "Speech engine",
    "Whisper model",
    "Tesseract",
    "PP-OCR model",
    "SmolVLM model",
    "MiniStack",
  ]);
  expect(readdirSync(cache)).toEqual([]);
});
