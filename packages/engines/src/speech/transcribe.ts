import { resolve as resolvePath } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { whisperLanguage } from "@mediabus/core/language";
import { parseAnswer, type Transcription } from "./answer.ts";
import { EngineProcess, type SpeechTools } from "./engine-process.ts";

interface Options {
  tools: SpeechTools;
  /** A tag such as `de` or `de-DE`. Without one that Whisper knows, the language is detected. */
  language?: string | undefined;
  /** Names and terms to expect. */
  prompt?: string | undefined;
  signal: AbortSignal;
}

/** More than Whisper has room for. The end of a prompt is what counts. */
const maxPromptCharacters = 1_000;

let resident: EngineProcess | undefined;
let lastInLine: Promise<unknown> = Promise.resolve();

/** Lets the models load while the audio is decoded. */
export function warmUp(tools: SpeechTools): void {
  if (!resident) engineFor(tools);
}

/** Transcribes a 16 kHz mono 16-bit WAV file. Calls take turns, since each one uses every core. */
export function transcribe(wavPath: string, options: Options): Promise<Transcription> {
  const turn = lastInLine.then(() => ask(wavPath, options));
  lastInLine = turn.catch(() => {});
  return new Promise((resolve, reject) => {
    const { signal } = options;
    const giveUp = (): void =>
      reject(
        new Failure("timeout", "The speech engine ran out of time. Raise timeoutSeconds, or choose a smaller model."),
      );
    if (signal.aborted) return giveUp();
    signal.addEventListener("abort", giveUp);
    turn.then(resolve, reject).finally(() => signal.removeEventListener("abort", giveUp));
  });
}

async function ask(wavPath: string, { tools, language, prompt = "", signal }: Options): Promise<Transcription> {
  signal.throwIfAborted();
  const engine = engineFor(tools);
  const stop = (): void => engine.stop();
  signal.addEventListener("abort", stop);
  try {
    const fields = [resolvePath(wavPath), whisperLanguage(language), prompt.slice(-maxPromptCharacters)];
    return parseAnswer(await engine.ask(fields));
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

function engineFor(tools: SpeechTools): EngineProcess {
  if (resident?.serves(tools)) return resident;
  resident?.stop();
  resident = new EngineProcess(tools);
  return resident;
}
