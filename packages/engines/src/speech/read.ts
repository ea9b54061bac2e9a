import { existsSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import type { Tools } from "@mediabus/core/tools";
import type { EngineContext } from "@mediabus/media/media-file";
import { unlessWrappedUp, untilAborted } from "../pacing.ts";
import type { SpeechTools } from "./engine-process.ts";
import { modelsFor } from "./models.ts";
import { transcribe, warmUp } from "./transcribe.ts";

export async function readSpeech(entry: EngineEntry, { source, workspace, pace }: EngineContext): Promise<Reading> {
  const { whisper, hasParakeet, larger } = modelsFor(entry.settings);
  const tools = toolsFor(entry, workspace.tools);
  warmUp(tools);
  const { wav } = await source.speech(workspace);
  const lacksParakeet = hasParakeet && !existsSync(tools.parakeetModelPath ?? "");
  const options = { ...entry, tools, signal: workspace.signal, pace };
  const { reading, lackedLarger, isFinished } = await transcribe(wav.path, options);

  const without = (model: string, why: string): Reading => ({
    ...reading,
    notices: [`${model} ${why}, so Whisper ${whisper} read in its place, with more errors. Run \`mediabus setup\`.`],
  });
  if (lacksParakeet) return without("The Parakeet model", "is not installed");
  if (!lackedLarger || !larger) return reading;
  const largerModel = `The Whisper ${larger} model`;
  if (!isFinished) return without(largerModel, "is not installed");

  const { fetchOnFirstNeed } = await import("./setup/first-need.ts");
  const fetching = untilAborted(fetchOnFirstNeed(larger, tools.largerModelPath), pace.wrapUp);
  const obstacle = await unlessWrappedUp(pace.uncounted(fetching), options);
  if (obstacle || pace.wrapUp.aborted) return without(largerModel, obstacle ?? "is still being fetched");

  // All of it with more errors is better than some of it with fewer.
  const again = await orFailure(transcribe(wav.path, options));
  if (again instanceof Failure) return without(largerModel, `gave no text (${again.reason})`);
  return again.isFinished ? again.reading : without(largerModel, "ran out of time");
}

function toolsFor({ settings }: EngineEntry, tools: Tools): SpeechTools {
  const { hasParakeet, larger } = modelsFor(settings);
  const { speechEnginePath = "", whisperModelPath = "", parakeetModelPath, detectorModelPath, largerModelPath } = tools;
  return {
    speechEnginePath,
    whisperModelPath,
    ...(hasParakeet && { parakeetModelPath, detectorModelPath }),
    ...(larger && { largerModelPath }),
  };
}
