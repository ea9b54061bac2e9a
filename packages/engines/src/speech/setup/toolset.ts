import { dirname, join } from "node:path";
import type { EngineSettings } from "@mediabus/core/catalog";
import { sideBySide, type Toolset } from "@mediabus/toolchain/toolset";
import { ensureWhisperEngine, whisperPrograms } from "./engine.ts";
import { libraryName } from "./library.ts";
import { ensureWhisperModel, whisperModelPath, whisperModelSizes } from "./model.ts";

export function speechToolset({ model = "base" }: EngineSettings): Toolset {
  const size = whisperModelSizes.find((known) => known === model);
  if (!size) throw new Error(`The speech model must be one of ${whisperModelSizes.join(", ")}.`);
  const { whisperEnginePath, whisperCliPath, whisperServerPath } = whisperPrograms();
  const version = libraryName.split("-")[1];
  return {
    tools: {
      whisperEnginePath: { path: whisperEnginePath, name: "whisper.cpp", version, imagePath: "bin/whisper-engine" },
      whisperCliPath: { path: whisperCliPath, imagePath: "bin/whisper-cli" },
      whisperServerPath: { path: whisperServerPath },
      whisperLicencePath: { path: join(dirname(whisperCliPath), "LICENSE"), imagePath: "share/whisper/LICENSE" },
      whisperModelPath: {
        path: whisperModelPath(size),
        name: "Whisper model",
        version: size,
        imagePath: "share/whisper/model.bin",
      },
    },
    install: (progress) => sideBySide([ensureWhisperEngine(progress), ensureWhisperModel(size, progress)]),
  };
}
