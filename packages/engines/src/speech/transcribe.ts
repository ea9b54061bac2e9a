import { resolve } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { whisperLanguage } from "@mediabus/core/language";
import { type Paced, stoppingAtWrapUp, Turns } from "../pacing.ts";
import { type Transcription, transcriptionOf } from "./answer.ts";
import { EngineProcess, type SpeechTools } from "./engine-process.ts";
import type { Account } from "./reports.ts";

interface Options extends Paced {
  tools: SpeechTools;
  /** A tag such as `de` or `de-DE`. Without one that Whisper knows, the language is detected. */
  language?: string | undefined;
  /** Those to expect. */
  languages?: string[] | undefined;
  /** Names and terms to expect. */
  prompt?: string | undefined;
  translates?: boolean | undefined;
}

/** More than Whisper has room for. The end of a prompt is what counts. */
const maxPromptCharacters = 1_000;

const engine = new EngineProcess();
/** Each recording uses every core. */
const turns = new Turns();

/** Lets the models load while the audio is decoded. */
export function warmUp(tools: SpeechTools): void {
  engine.warmUp(tools);
}

/** Transcribes a 16 kHz mono 16-bit WAV file, as far as there is time. */
export async function transcribe(wavPath: string, options: Options): Promise<Transcription> {
  const { tools, language, languages = [], prompt = "" } = options;
  const paced = stoppingAtWrapUp(options);
  const expected = [...languages.map(whisperLanguage), ...(wantsTraditional([language, ...languages]) ? ["Hant"] : [])];
  if (options.translates) expected.push("English");
  const fields = [resolve(wavPath), whisperLanguage(language), expected.join(" "), prompt.slice(-maxPromptCharacters)];
  const accounts: Account[] = [];
  let modelAtWork: string | undefined;
  const listen = async (): Promise<void> => {
    for await (const account of engine.ask(tools, fields, paced, (model) => (modelAtWork = model)))
      accounts.push(account);
  };
  try {
    await turns.take(listen, paced).catch((error) => {
      if (!paced.signal?.aborted) throw error;
    });
    return transcriptionOf(accounts);
  } catch (error) {
    if (error instanceof Failure) error.model = modelAtWork;
    throw error;
  }
}

/** The first tag for Chinese decides: `zh-TW`, `zh-HK`, `zh-Hant` and `yue` are written in traditional characters. */
function wantsTraditional(tags: (string | undefined)[]): boolean {
  const tag = tags.find((one) => whisperLanguage(one) === "zh") ?? "";
  return /hant/i.test(tag) || (/^yue|[-_](tw|hk|mo)\b/i.test(tag) && !/hans/i.test(tag));
}
