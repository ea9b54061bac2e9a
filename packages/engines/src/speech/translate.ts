import { existsSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import type { EngineContext } from "@mediabus/media/media-file";
import { untilAborted } from "../pacing.ts";
import { modelsFor } from "./models.ts";
import { fetchOnFirstNeed } from "./setup/first-need.ts";
import { transcribe } from "./transcribe.ts";

/** Into English, with the best of the entry's Whispers that can. */
export async function translateSpeech(
  entry: EngineEntry,
  { source, workspace, pace }: EngineContext,
): Promise<Reading> {
  const { whisper, larger, translator } = modelsFor(entry.settings);
  const { speechEnginePath = "", detectorModelPath, ...paths } = workspace.tools;
  const size = translator ?? larger ?? whisper;
  const path = (translator ? paths.translatorModelPath : larger ? paths.largerModelPath : paths.whisperModelPath) ?? "";
  const obstacle =
    !existsSync(path) && (await pace.uncounted(untilAborted(fetchOnFirstNeed(size, path), workspace.signal)));
  if (obstacle)
    throw new Failure("noModel", `The Whisper ${size} model, which translates, ${obstacle}. Run \`mediabus setup\`.`);
  const { wav } = await source.speech(workspace);
  const tools = { speechEnginePath, whisperModelPath: path, detectorModelPath };
  const { reading } = await transcribe(wav.path, { ...entry, tools, signal: workspace.signal, pace });
  // Or the later parts of a recording would be taken for English speech.
  return { ...reading, isLanguageGuess: true };
}
