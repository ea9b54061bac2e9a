import { existsSync } from "node:fs";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure, orFailure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { framesPerSecond } from "@mediabus/media/audio/loudness";
import { sliceOf } from "@mediabus/media/audio/split";
import { lossesOver, type Span } from "@mediabus/media/losses";
import type { EngineContext } from "@mediabus/media/media-file";
import { untilAborted } from "../pacing.ts";
import { modelsFor, toolsFor } from "./models.ts";
import { fetchOnFirstNeed } from "./setup/first-need.ts";
import { transcribe } from "./transcribe.ts";
import { findUntranslated, foreignAmong, type Untranslated } from "./untranslated.ts";

const untranslated: Loss = { code: "unreadSound", message: "Some speech could not be translated." };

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
  const sound = await source.speech(workspace);
  const tools = { speechEnginePath, whisperModelPath: path, detectorModelPath };
  const options = { ...entry, tools, signal: workspace.signal, pace };
  const quick = { ...toolsFor(entry.settings, workspace.tools), largerModelPath: undefined };

  let { reading } = await transcribe(sound.wav.path, options);
  for (const passage of findUntranslated(reading, sound)) {
    const { start, end, language } = passage;
    const [from, to] = [Math.round(start * framesPerSecond), Math.round(end * framesPerSecond)];
    const wav = await sliceOf(sound.wav, from, to, workspace);
    // Whisper invents a translation for what it has passed over once, so there we only ask whether it is speech.
    const asked = language ? { language } : { tools: quick, translates: false };
    const alone = await orFailure(transcribe(wav.path, { ...options, ...asked }));
    if (language && !(alone instanceof Failure)) {
      reading = withPassage(reading, passage, movedBy(from / framesPerSecond, alone.reading));
    } else if (language || !(alone instanceof Failure && alone.reason === "noSpeech")) {
      reading = { ...reading, losses: [...(reading.losses ?? []), ...lossesOver([passage], untranslated)] };
    }
  }
  // Or the later parts of a recording would be taken for English speech.
  return { ...reading, isLanguageGuess: true };
}

/** Puts in what a passage gave when it was heard alone. What has no English even then is a loss. */
function withPassage(reading: Reading, passage: Untranslated, alone: Reading): Reading {
  const { segments = [], losses = [] } = reading;
  const { segments: own = [], losses: ownLosses = [] } = alone;
  const all = [...segments.filter((one) => !passage.segments.includes(one)), ...own].sort((a, b) => a.start - b.start);
  const lost = [...losses, ...ownLosses, ...lossesOver([...foreignAmong(own).keys()], untranslated)];
  const text = all.map((segment) => segment.text).join(" ");
  return { ...reading, text, segments: all, ...(lost.length > 0 && { losses: lost }) };
}

function movedBy(seconds: number, reading: Reading): Reading {
  const later = (time: number): number => Math.round((time + seconds) * 100) / 100;
  const moved = <Timed extends Partial<Span>>(timed: Timed): Timed =>
    timed.start === undefined ? timed : { ...timed, start: later(timed.start), end: later(timed.end ?? timed.start) };
  return {
    ...reading,
    segments: reading.segments?.map((segment) => ({ ...moved(segment), words: segment.words?.map(moved) })),
    losses: reading.losses?.map(moved),
  };
}
