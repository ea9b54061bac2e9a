import { Failure } from "@mediabus/core/failure";
import { isoLanguage } from "@mediabus/core/language";
import { type Reading, TimedText } from "@mediabus/core/reading";
import { lossesOfCharacters } from "@mediabus/media/losses";
import * as z from "zod";
import { segmentOf, sentencesOf } from "./sentences.ts";
import { textOf, type Word, wordsOf } from "./words.ts";

/** What one model made of some speech in one language. */
const Passage = z.object({
  model: z.enum(["parakeet", "whisper"]),
  language: z.string().transform(isoLanguage),
  isLanguageGuess: z.boolean(),
  pieces: z.array(TimedText.extend({ confidence: z.number() })),
});
type Passage = z.infer<typeof Passage>;

const Answer = z.union([
  z.object({ lackedLarger: z.boolean(), unreadSeconds: z.number(), passages: z.array(Passage) }),
  z.object({ error: z.string() }),
]);

export interface Transcription {
  reading: Reading;
  /** Some of it would have been the larger Whisper's to read. */
  lackedLarger: boolean;
}

export function parseAnswer(line: string): Transcription {
  const answer = Answer.parse(JSON.parse(line));
  if ("error" in answer) throw new Failure("cliError", `The speech engine failed: ${answer.error}.`);
  const passages = answer.passages.filter(({ pieces }) => /[\p{L}\p{N}]/u.test(textOf(pieces)));
  if (passages.length === 0) throw new Failure("noSpeech", "No speech was heard in the recording.");

  const runs = runsOf(passages);
  const language = mostOfText(passages, "language");
  const text = runs.map(({ words }) => textOf(words).trim()).join(" ");
  const losses = lossesOfCharacters(text);
  if (answer.unreadSeconds > 0) {
    losses.push({
      code: "unreadSound",
      message: `${Math.ceil(answer.unreadSeconds)} s of speech could not be made out.`,
    });
  }
  const reading = {
    text,
    language,
    isLanguageGuess: passages.every((passage) => passage.language !== language || passage.isLanguageGuess),
    model: mostOfText(passages, "model") === "parakeet" ? "parakeet" : "whisper-cli",
    segments: runs.flatMap((run) => sentencesOf(run.words).map((words) => segmentOf(words, run.language))),
    ...(losses.length > 0 && { losses }),
  };
  return { reading, lackedLarger: answer.lackedLarger };
}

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
