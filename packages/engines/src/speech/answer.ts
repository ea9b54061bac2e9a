import { Failure } from "@mediabus/core/failure";
import type { Loss } from "@mediabus/core/loss";
import type { Reading } from "@mediabus/core/reading";
import { lossesOfCharacters, lossesOver, type Span } from "@mediabus/media/losses";
import { outOfTime } from "../pacing.ts";
import type { Account, Passage } from "./reports.ts";
import { segmentOf, sentencesOf } from "./sentences.ts";
import { textOf, type Word, wordsOf } from "./words.ts";

export interface Transcription {
  reading: Reading;
  /** What the first Whisper read in the place of a model that was not there. */
  lacked: Record<"parakeet" | "larger", Span[]>;
  /** False if time ran out first. */
  isFinished: boolean;
}

const sureOfLanguage = 0.7;
const doubt: Loss = {
  code: "doubtful",
  message: "Some speech was hard to make out, so its words or its language may be wrong.",
  advice: "If you know which languages to expect, list them in audio.languages.",
};

/** Puts together all that the engine has told of a recording, whether or not it came to the end. */
export function transcriptionOf(accounts: readonly Account[]): Transcription {
  const latest = accounts.at(-1);
  const isFinished = latest !== undefined && (latest.isLast || latest.unread.length === 0);
  const passages = accounts
    .flatMap((account) => account.passages)
    .filter(({ pieces }) => /[\p{L}\p{N}]/u.test(textOf(pieces)))
    .sort((a, b) => startOf(a) - startOf(b));
  const unclear = latest?.unclear.toSorted((a, b) => a.start - b.start) ?? [];
  if (!latest || passages.length === 0) {
    if (unclear.length > 0) throw new Failure("empty", "The recording has speech, but no words could be made out.");
    if (isFinished) throw new Failure("noSpeech", "No speech was heard in the recording.");
    throw new Failure("timeout", "The speech engine ran out of time. Raise timeoutSeconds, or choose a smaller model.");
  }

  const runs = runsOf(passages);
  const text = runs.map(({ words }) => textOf(words).trim()).join(" ");
  const language = mostOfText(passages, "language");
  const losses = [
    ...lossesOver(latest.unread, outOfTime("unreadSound", "Some speech was not read")),
    ...lossesOver(unclear, { code: "unreadSound", message: "Some speech could not be made out." }),
    ...lossesOver(
      spansOf(passages, ({ isDoubtful }) => isDoubtful),
      doubt,
    ),
    ...lossesOfCharacters(text),
  ];
  const reading = {
    text,
    language,
    isLanguageGuess: !passages.some((one) => one.language === language && one.languageProbability >= sureOfLanguage),
    model: mostOfText(passages, "model"),
    segments: runs.flatMap((run) => sentencesOf(run.words).map((words) => segmentOf(words, run.language))),
    ...(losses.length > 0 && { losses }),
  };
  const lacking = (model: string): Span[] => spansOf(passages, ({ lacked }) => lacked === model);
  return { reading, lacked: { parakeet: lacking("parakeet"), larger: lacking("larger") }, isFinished };
}

/** The times of the passages that are such. Neighbours share a span. */
function spansOf(passages: Passage[], isSuch: (passage: Passage) => boolean): Span[] {
  const spans: Span[] = [];
  for (const [index, passage] of passages.entries()) {
    if (!isSuch(passage)) continue;
    const before = passages[index - 1];
    const start = (before && isSuch(before) ? spans.pop()?.start : undefined) ?? startOf(passage);
    spans.push({ start, end: passage.pieces.at(-1)?.end ?? start });
  }
  return spans;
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
