import { resolve as resolvePath } from "node:path";
import type { EngineEntry } from "@mediabus/core/chain/entry";
import { Failure } from "@mediabus/core/failure";
import { isoLanguage, whisperLanguage } from "@mediabus/core/language";
import { type Reading, TimedText } from "@mediabus/core/reading";
import type { ReadContext } from "@mediabus/media/media-file";
import * as z from "zod";
import { EngineProcess, type WhisperTools } from "./engine-process.ts";

interface WhisperOptions {
  tools: WhisperTools;
  /** A tag such as `de` or `de-DE`. Without one that Whisper knows, the language is detected. */
  language?: string | undefined;
  /** Names and terms to expect. */
  prompt?: string | undefined;
  signal: AbortSignal;
}

const Answer = z.union([
  z.object({ language: z.string(), isLanguageGuess: z.boolean(), segments: z.array(TimedText) }),
  z.object({ error: z.string() }),
]);

/** More than the model has room for. The end of a prompt is what counts. */
const maxPromptCharacters = 1_000;

let resident: EngineProcess | undefined;
let lastInLine: Promise<unknown> = Promise.resolve();

export async function readSpeech(entry: EngineEntry, { source, workspace }: ReadContext): Promise<Reading> {
  const { whisperEnginePath = "", whisperModelPath = "" } = workspace.tools;
  const tools = { whisperEnginePath, whisperModelPath };
  // The model loads while the audio is decoded.
  if (!resident) engineFor(tools);
  const { wav } = await source.speech(workspace);
  return transcribeWithWhisper(wav.path, { ...entry, tools, signal: workspace.signal });
}

/** Transcribes a 16 kHz mono 16-bit WAV file. Calls take turns, since each one uses every core. */
export function transcribeWithWhisper(wavPath: string, options: WhisperOptions): Promise<Reading> {
  const turn = lastInLine.then(() => transcribe(wavPath, options));
  lastInLine = turn.catch(() => {});
  return new Promise((resolve, reject) => {
    const { signal } = options;
    const giveUp = (): void =>
      reject(new Failure("timeout", "whisper.cpp ran out of time. Raise timeoutSeconds, or choose a smaller model."));
    if (signal.aborted) return giveUp();
    signal.addEventListener("abort", giveUp);
    turn.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

async function transcribe(wavPath: string, { tools, language, prompt = "", signal }: WhisperOptions): Promise<Reading> {
  signal.throwIfAborted();
  const engine = engineFor(tools);
  const stop = (): void => engine.stop();
  signal.addEventListener("abort", stop);
  try {
    const line = await engine.ask([
      resolvePath(wavPath),
      whisperLanguage(language),
      prompt.slice(-maxPromptCharacters),
    ]);
    return toReading(Answer.parse(JSON.parse(line)));
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

function engineFor(tools: WhisperTools): EngineProcess {
  if (resident?.serves(tools)) return resident;
  resident?.stop();
  resident = new EngineProcess(tools);
  return resident;
}

function toReading(answer: z.infer<typeof Answer>): Reading {
  if ("error" in answer) throw new Failure("cliError", `whisper.cpp failed: ${answer.error}.`);
  // Tokens are bytes, so the model can write half a character. A phrase brings its own leading space, if its script has them.
  const phrases = answer.segments
    .map((segment) => ({ ...segment, text: segment.text.replaceAll("\uFFFD", "") }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  if (phrases.length === 0) throw new Failure("noSpeech", "No speech was heard in the recording.");
  return {
    text: phrases
      .map(({ text }) => text)
      .join("")
      .trim(),
    language: isoLanguage(answer.language),
    isLanguageGuess: answer.isLanguageGuess,
    segments: phrases.map((phrase) => ({ ...phrase, text: phrase.text.trim() })),
  };
}
