import { Failure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import { lossesOfCharacters, lossesOver } from "@mediabus/media/losses";
import { outOfTime } from "../pacing.ts";
import type { Account, Passage } from "./reports.ts";
import { segmentOf, sentencesOf } from "./sentences.ts";
import { textOf, type Word, wordsOf } from "./words.ts";

export interface Transcription {
  reading: Reading;
  /** Some of it would have been the larger Whisper's to read. */
  lackedLarger: boolean;
  /** False if time ran out first. */
  isFinished: boolean;
}

/** Puts together all that the engine has told of a recording, whether or not it came to the end. */
export function transcriptionOf(accounts: readonly Account[]): Transcription {
  const latest = accounts.at(-1);
  const isFinished = latest !== undefined && (latest.isLast || latest.unread.length === 0);
  const passages = accounts
    .flatMap((account) => account.passages)
    .filter(({ pieces }) => /[\p{L}\p{N}]/u.test(textOf(pieces)))
    .sort((a, b) => startOf(a) - startOf(b));
  if (!latest || passages.length === 0) {
    if (isFinished) throw new Failure("noSpeech", "No speech was heard in the recording.");
    throw new Failure("timeout", "The speech engine ran out of time. Raise timeoutSeconds, or choose a smaller model.");
  }

  const runs = runsOf(passages);
  const text = runs.map(({ words }) => textOf(words).trim()).join(" ");
  const language = mostOfText(passages, "language");
  const losses = [
    ...lossesOver(latest.unread, outOfTime("unreadSound", "Some speech was not read")),
    ...lossesOver(latest.unclear, { code: "unreadSound", message: "Some speech could not be made out." }),
    ...lossesOfCharacters(text),
  ];
  const reading = {
    text,
    language,
    isLanguageGuess: passages.every((passage) => passage.language !== language || passage.isLanguageGuess),
    model: mostOfText(passages, "model"),
    segments: runs.flatMap((run) => sentencesOf(run.words).map((words) => segmentOf(words, run.language))),
    ...(losses.length > 0 && { losses }),
  };
  return { reading, lackedLarger: latest.lackedLarger, isFinished };
}

const startOf = ({ pieces }: Passage): number => pieces[0]?.start ?? 0;

/** A sentence can go on from one passage to the next, but not into another language. */
function runsOf(passages: Passage[]): { language: string; words: Word[] }[] {
  const runs: { language: string; words: Word[] }[] = [];
  for (const { language, pieces } of passages) {
    if (runs.at(-1)?.language !== language) runs.push({ language, words: [] });
    runs.at(-1)?.words.push(...wordsOf(pieces));
  }
  return runs;
}

/** Counts bytes, since a Chinese character says about as much as three Latin letters. */
function mostOfText(passages: Passage[], key: "language" | "model"): string | undefined {
  const sizes = [...Map.groupBy(passages, (passage) => passage[key])].map(([value, own]) => ({
    value,
    bytes: Buffer.byteLength(textOf(own.flatMap(({ pieces }) => pieces))),
  }));
  return sizes.sort((a, b) => b.bytes - a.bytes)[0]?.value;
}
