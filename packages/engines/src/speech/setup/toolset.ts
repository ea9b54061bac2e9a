import { join } from "node:path";
import type { EngineSettings } from "@mediabus/core/catalog";
import { cachePath } from "@mediabus/toolchain/cache";
import type { Progress } from "@mediabus/toolchain/progress";
import { sideBySide, type Tool, type Toolset } from "@mediabus/toolchain/toolset";
import { modelsFor } from "../models.ts";
import { sourceName } from "./library.ts";
import { ensureWhisperModel, type WhisperSize, whisperModelPath } from "./model.ts";
import { ensureParakeetModel, parakeetModelPath } from "./parakeet-model.ts";
import { engineProgram, stockProgram } from "./programs.ts";

export function speechToolset(settings: EngineSettings): Toolset {
  const { whisper, detector, larger, translator, hasParakeet } = modelsFor(settings);
  const [engine, cli] = [engineProgram(), stockProgram("cli")];

  const required = (progress: Progress): Promise<unknown>[] => [
    engine.ensure(progress),
    ensureWhisperModel(whisper, progress),
  ];
  /** Without these, the one Whisper model does their work. */
  const wanted = (progress: Progress): Promise<unknown>[] => [
    ...(hasParakeet ? [ensureParakeetModel(progress)] : []),
    ...(detector ? [ensureWhisperModel(detector, progress)] : []),
  ];

  return {
    tools: {
      speechEnginePath: { ...engine, name: "Speech engine", imagePath: "bin/speech-engine" },
      whisperCliPath: { ...cli, imagePath: "bin/whisper-cli" },
      whisperLicencePath: { path: join(cachePath(sourceName), "LICENSE"), imagePath: "share/whisper/LICENSE" },
      whisperModelPath: whisperTool(whisper, "Whisper model", "model"),
      ...(hasParakeet && {
        parakeetModelPath: {
          path: parakeetModelPath(),
          name: "Parakeet model",
          version: "TDT 0.6B v3",
          imagePath: "share/parakeet/model.bin",
          ensure: ensureParakeetModel,
          isModel: true,
        },
      }),
      ...(detector && { detectorModelPath: whisperTool(detector, "Whisper, to tell languages", "detector") }),
      ...(larger && { largerModelPath: whisperTool(larger, "Whisper, for other languages", "larger") }),
      ...(translator && { translatorModelPath: whisperTool(translator, "Whisper, to translate", "translator") }),
    },
    install(progress) {
      const goOn = ({ message }: Error): void => progress(`${message}\nWhisper ${whisper} will do its work for now.`);
      return sideBySide([...required(progress), ...wanted(progress).map((install) => install.catch(goOn))]);
    },
    parts: {
      "whisper-cli": (progress) => sideBySide([cli.ensure(progress), ensureWhisperModel(whisper, progress)]),
    },
    installAll: (progress) =>
      sideBySide([
        ...required(progress),
        ...wanted(progress),
        ...[larger, translator].flatMap((size) => (size ? ensureWhisperModel(size, progress) : [])),
      ]),
  };
}

function whisperTool(size: WhisperSize, name: string, file: string): Tool {
  const ensure: Tool["ensure"] = (progress) => ensureWhisperModel(size, progress);
  return {
    path: whisperModelPath(size),
    name,
    version: size,
    imagePath: `share/whisper/${file}.bin`,
    ensure,
    isModel: true,
  };
}
