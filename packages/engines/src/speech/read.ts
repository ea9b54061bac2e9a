import { existsSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { lossesOver } from "@mediabus/media/losses";
import type { EngineContext } from "@mediabus/media/media-file";
import { unlessWrappedUp, untilAborted } from "../pacing.ts";
import type { Transcription } from "./answer.ts";
import { modelsFor, toolsFor } from "./models.ts";
import { transcribe, warmUp } from "./transcribe.ts";

type Outcome = Transcription | Failure;

export async function readSpeech(entry: EngineEntry, context: EngineContext): Promise<Reading> {
  if (entry.translates) return (await import("./translate.ts")).translateSpeech(entry, context);
  const { source, workspace, pace } = context;
  const { larger } = modelsFor(entry.settings);
  const tools = toolsFor(entry.settings, workspace.tools);
  warmUp(tools);
  const { wav } = await source.speech(workspace);
  const options = { ...entry, tools, signal: workspace.signal, pace };
  const lacksLarger = !existsSync(tools.largerModelPath ?? "");
  const first = await orFailure(transcribe(wav.path, options));
  if (!larger || !lacksLarger || !isWorthLarger(first)) return readingOf(first, entry);

  const { fetchOnFirstNeed } = await import("./setup/first-need.ts");
  const fetching = untilAborted(fetchOnFirstNeed(larger, tools.largerModelPath), pace.wrapUp);
  const obstacle = await unlessWrappedUp(pace.uncounted(fetching), options);
  if (obstacle || pace.wrapUp.aborted) return readingOf(first, entry, obstacle ?? "is still being fetched");

  // All of it with more errors is better than some of it with fewer.
  const again = await orFailure(transcribe(wav.path, options));
  if (again instanceof Failure) return readingOf(first, entry, `gave no text (${again.reason})`);
  return again.isFinished || first instanceof Failure
    ? readingOf(again, entry)
    : readingOf(first, entry, "ran out of time");
}

function isWorthLarger(outcome: Outcome): boolean {
  if (outcome instanceof Failure) return outcome.reason === "empty";
  return outcome.isFinished && outcome.lacked.larger.length > 0;
}

/** What the first Whisper read in another model's place is a loss. */
function readingOf(outcome: Outcome, { settings }: EngineEntry, whyNotLarger = "is not installed"): Reading {
  if (outcome instanceof Failure) throw outcome;
  const { whisper, larger } = modelsFor(settings);
  const { reading, lacked } = outcome;
  const standIn = (cause: string): Loss => ({
    code: "doubtful",
    message: "Some speech was read by a smaller model than usual, so more of its words may be wrong.",
    advice: `${cause}, so Whisper ${whisper} read in its place. Run \`mediabus setup\`.`,
  });
  const losses = [
    ...(reading.losses ?? []),
    ...lossesOver(lacked.parakeet, standIn("The Parakeet model is not installed")),
    ...lossesOver(lacked.larger, standIn(`The Whisper ${larger} model ${whyNotLarger}`)),
  ];
  return { ...reading, ...(losses.length > 0 && { losses }) };
}
