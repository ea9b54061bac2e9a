import { defaultWhisperModelSize, type Tools, type WhisperModelSize } from "@mediabus/core/tools";
import { ensureEmulator, pythonPath } from "./emulator.ts";
import { ensureFfmpeg, ffmpegPaths } from "./ffmpeg.ts";
import { ensureNode, nodePath } from "./node.js";
import type { Progress } from "./progress.js";
import { ensureWhisperEngine, type WhisperPrograms, whisperPrograms } from "./whisper/engine.ts";
import { ensureWhisperModel, whisperModelPath } from "./whisper/model.ts";

type Need = "ffmpeg" | "whisper" | "emulator";

export interface LocalTools extends Tools, WhisperPrograms {
  pythonPath: string;
  nodePath: string;
}

export interface ToolRequest {
  needs: readonly Need[];
  model?: WhisperModelSize | undefined;
  progress: Progress;
}

/** Installs, side by side, whichever of the needed tools are missing. A tool that was not asked for may not be there. */
export async function ensureTools({
  needs,
  model = defaultWhisperModelSize,
  progress,
}: ToolRequest): Promise<LocalTools> {
  const installers: Record<Need, () => Promise<unknown>[]> = {
    ffmpeg: () => [ensureFfmpeg(progress)],
    whisper: () => [ensureWhisperEngine(progress), ensureWhisperModel(model, progress)],
    emulator: () => [ensureEmulator(progress), ensureNode(progress)],
  };
  // Waiting for all keeps what did succeed, and leaves no compiler running behind an error message.
  const outcomes = await Promise.allSettled(needs.flatMap((need) => installers[need]()));
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) throw failure.reason;
  return toolPaths(model);
}

/** Where each tool is, or will be. */
export function toolPaths(model: WhisperModelSize): LocalTools {
  return {
    ...ffmpegPaths(),
    ...whisperPrograms(),
    whisperModelPath: whisperModelPath(model),
    pythonPath: pythonPath(),
    nodePath: nodePath(),
  };
}
