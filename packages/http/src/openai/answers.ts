import { deflateSync } from "node:zlib";
import type { Segment } from "@mediabus/core/reading";
import type { Context } from "hono";
import * as z from "zod";
import { subtitlesOf } from "../subtitles.ts";
import type { TranscriptionForm } from "./request.ts";
import { closingEvents, deltasOf, eventStream } from "./stream.ts";
import type { Transcript } from "./transcript.ts";

const timed = { start: z.number(), end: z.number() };
const plain = { text: z.string(), usage: z.object({ type: z.literal("duration"), seconds: z.number() }) };

const VerboseSegment = z.object({
  ...{ id: z.int(), seek: z.int(), ...timed, text: z.string(), tokens: z.array(z.int()), temperature: z.number() },
  avg_logprob: z.number().describe("The logarithm of our confidence, or 0 where the model gives none."),
  compression_ratio: z.number(),
  no_speech_prob: z.number(),
});

const Verbose = z.object({
  ...{ ...plain, language: z.string(), duration: z.number() },
  segments: z.array(VerboseSegment).optional(),
  words: z.array(z.object({ word: z.string(), ...timed })).optional(),
});

const Turn = z.object({
  ...{ type: z.literal("transcript.text.segment"), id: z.string(), ...timed },
  ...{ text: z.string(), speaker: z.string() },
});

const Diarized = z.object({ ...plain, task: z.literal("transcribe"), duration: z.number(), segments: z.array(Turn) });

export const Transcription = z.union([
  Diarized,
  Verbose,
  z.object({ ...plain, languages: z.array(z.object({ code: z.string() })) }),
]);

/** A transcript in the form that OpenAI would give it. */
export function answerWith(http: Context, transcript: Transcript, form: TranscriptionForm): Response {
  const { text, seconds, segments } = transcript;
  const format = form.response_format;
  // OpenAI streams neither subtitles nor `verbose_json`, and ignores the wish.
  if (format === "srt" || format === "vtt") return subtitlesOf(http, segments, format);
  const short = { text, usage: { type: "duration", seconds: Math.ceil(seconds) } } as const;
  const asJson = (more: object): Response => http.json({ ...short, ...more });
  if (format === "verbose_json") return asJson(verbose(transcript, form.timestamp_granularities));
  const turns = format === "diarized_json" ? turnsOf(transcript) : undefined;
  if (form.stream) return http.body(closingEvents(turns ?? deltasOf(text), text), 200, eventStream);
  if (turns) return asJson({ task: "transcribe", duration: seconds, segments: turns });
  if (format === "text")
    return http.text(
      text &&
        `${text}
`,
    );
  const codes = new Set([transcript, ...segments].flatMap(({ language }) => language ?? []));
  return asJson({ languages: [...codes].map((code) => ({ code })) });
}

function verbose(
  { language, seconds, segments }: Transcript,
  times: string[],
): Omit<z.infer<typeof Verbose>, keyof typeof plain> {
  const words = segments.flatMap((segment) => segment.words ?? []);
  return {
    language: (language && new Intl.DisplayNames("en", { type: "language" }).of(language)?.toLowerCase()) || "",
    duration: seconds,
    segments: times.includes("segment") ? segments.map(verboseSegment) : undefined,
    words: times.includes("word") ? words.map(({ text, start, end }) => ({ word: text, start, end })) : undefined,
  };
}

function verboseSegment({ start, end, text, confidence = 1 }: Segment, id: number): z.infer<typeof VerboseSegment> {
  return {
    ...{ id, seek: 0, start, end, text, tokens: [], temperature: 0, no_speech_prob: 0 },
    avg_logprob: Math.log(Math.max(confidence, 0.001)),
    compression_ratio: Buffer.byteLength(text) / deflateSync(text).length,
  };
}

/** Our speakers count from 1. OpenAI's count from A, but for those whom the caller has named. */
function turnsOf({ segments, speakerNames = {} }: Transcript): z.infer<typeof Turn>[] {
  const strangers = [...new Set(segments.map(({ speaker = "1" }) => speaker))].filter(
    (number) => !speakerNames[number],
  );
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].filter((letter) => !Object.values(speakerNames).includes(letter));
  return segments.map(({ start, end, text, speaker = "1" }, index) => ({
    ...{ type: "transcript.text.segment", id: `seg_${index}`, start, end, text },
    speaker: speakerNames[speaker] ?? letters[strangers.indexOf(speaker)] ?? speaker,
  }));
}
