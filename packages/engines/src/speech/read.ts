import { existsSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import type { Tools } from "@mediabus/core/tools";
import type { ReadContext } from "@mediabus/media/media-file";
import type { SpeechTools } from "./engine-process.ts";
import { modelsFor } from "./models.ts";
import { transcribe, warmUp } from "./transcribe.ts";

export async function readSpeech(entry: EngineEntry, { source, workspace }: ReadContext): Promise<Reading> {
  const { whisper, hasParakeet, larger } = modelsFor(entry.settings);
  const tools = toolsFor(entry, workspace.tools);
  warmUp(tools);
  const { wav } = await source.speech(workspace);
  const lacksParakeet = hasParakeet && !existsSync(tools.parakeetModelPath ?? "");
  const { reading, lackedLarger } = await transcribe(wav.path, { ...entry, tools, signal: workspace.signal });

  const without = (model: string, why: string): Reading => ({
    ...reading,
    notices: [`${model} ${why}, so Whisper ${whisper} read in its place, with more errors. Run \`mediabus setup\`.`],
  });
  if (lacksParakeet) return without("The Parakeet model", "is not installed");
  if (!lackedLarger || !larger) return reading;

  const { fetchOnFirstNeed } = await import("./setup/first-need.ts");
  const obstacle = await fetchOnFirstNeed(larger, tools.largerModelPath);
  if (obstacle) return without(`The Whisper ${larger} model`, obstacle);
  try {
    // The download was no part of the attempt, so its time starts again.
    const signal = AbortSignal.timeout(Math.ceil(entry.timeoutSeconds * 1_000));
    return (await transcribe(wav.path, { ...entry, tools, signal })).reading;
  } catch (error) {
    if (error instanceof Failure) return without(`The Whisper ${larger} model`, `gave no text (${error.reason})`);
    throw error;
  }
}

function toolsFor({ settings }: EngineEntry, tools: Tools): SpeechTools {
  const { hasParakeet, larger } = modelsFor(settings);
  const {
    whisperEnginePath = "",
    whisperModelPath = "",
    parakeetModelPath,
    detectorModelPath,
    largerModelPath,
  } = tools;
  return {
    whisperEnginePath,
    whisperModelPath,
    ...(hasParakeet && { parakeetModelPath, detectorModelPath }),
    ...(larger && { largerModelPath }),
  };
}
