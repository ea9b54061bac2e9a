import { join } from "node:path";
import type { EngineSettings } from "@mediabus/core/catalog";
import { cachePath } from "@mediabus/toolchain/cache";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { libraryVersion, sourceName } from "./library.ts";
import { ensureWhisperModel, whisperModelPath, whisperModelSizes } from "./model.ts";
import { engineProgram, stockProgram } from "./programs.ts";

export function speechToolset({ model = "base" }: EngineSettings): Toolset {
  const size = whisperModelSizes.find((known) => known === model);
  if (!size) throw new Error(`The speech model must be one of ${whisperModelSizes.join(", ")}.`);
  const [engine, cli] = [engineProgram(), stockProgram("cli")];
  return {
    tools: {
      whisperEnginePath: {
        path: engine.path,
        name: "whisper.cpp",
        version: libraryVersion,
        imagePath: "bin/whisper-engine",
      },
      whisperCliPath: { path: cli.path, imagePath: "bin/whisper-cli" },
      whisperLicencePath: { path: join(cachePath(sourceName), "LICENSE"), imagePath: "share/whisper/LICENSE" },
      whisperModelPath: {
        path: whisperModelPath(size),
        name: "Whisper model",
        version: size,
        imagePath: "share/whisper/model.bin",
      },
    },
    install: (progress) =>
      sideBySide([engine.ensure(progress).then(() => cli.ensure(progress)), ensureWhisperModel(size, progress)]),
  };
}
