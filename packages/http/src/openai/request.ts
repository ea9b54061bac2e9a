import type { Entry } from "@mediabus/core/chain/entry";
import { language } from "@mediabus/core/config/file-speech";
import { Failure } from "@mediabus/core/failure";
import { languageCodeOf } from "@mediabus/core/language";
import { type MessageOptions, maxPromptChars, type SpeechOnly } from "@mediabus/core/message/options";
import { nearestName } from "@mediabus/core/parsing/nearest-name";
import { parseOrFail } from "@mediabus/core/parsing/problems";
import * as z from "zod";

/** OpenAI's clients send a list of one as they send any list, but people at a terminal leave out the brackets. */
const listOf = <Item extends z.ZodType>(item: Item) => z.preprocess((given) => [given].flat(), z.array(item));

/** `verbose_json` names a language in words, and callers hand that back. */
const languageOrItsName = z.preprocess(
  (given) => (typeof given === "string" && /^[a-z]{4,}$/i.test(given) && languageCodeOf(given)) || given,
  language,
);

const maxKnownSpeakers = 8;

const DataUrl = z.string().regex(/^data:[^,]{0,200};base64,/, "must be a data URL, as in data:audio/wav;base64,…");

/** Fields that tune only OpenAI's own models, such as `temperature`, are accepted and have no effect. */
export const TranscriptionForm = z.object({
  model: z.string().optional().describe("One of GET /v1/models is tried first. Any other means the configured chain."),
  response_format: z.enum(["json", "text", "srt", "vtt", "verbose_json", "diarized_json"]).default("json"),
  timestamp_granularities: listOf(z.enum(["word", "segment"])).default(["segment"]),
  language: languageOrItsName.optional(),
  languages: listOf(languageOrItsName)
    .default([])
    .describe("With several, the language is detected, and these are expected."),
  prompt: z.string().optional(),
  keywords: listOf(z.string()).default([]).describe("Added to the prompt."),
  known_speaker_names: listOf(z.string().max(200))
    .default([])
    .describe("With `diarized_json`, their turns carry these names."),
  known_speaker_references: listOf(DataUrl).default([]).describe("A sample of each one's voice, as a data URL."),
  stream: z.stringbool().default(false),
});
export type TranscriptionForm = z.infer<typeof TranscriptionForm>;

/** OpenAI keeps adding fields, so an unknown one is a mistake only if it looks like one of these. */
export function parseTranscriptionForm(fields: Record<string, unknown>): TranscriptionForm {
  const known = Object.keys(TranscriptionForm.shape);
  const meant = Object.entries(fields).filter(([name]) => nearestName(name, known));
  const form = parseOrFail(TranscriptionForm.strict(), Object.fromEntries(meant), "The form");
  const { known_speaker_names: names, known_speaker_references: samples } = form;
  if (names.length === samples.length && names.length <= maxKnownSpeakers) return form;
  const rule = `Send one known_speaker_references[] for each known_speaker_names[], and at most ${maxKnownSpeakers}.`;
  throw new Failure("badRequest", rule);
}

/** The least that the answer's format can be made from. */
export function timesFor({ response_format: format, timestamp_granularities }: TranscriptionForm): SpeechOnly["times"] {
  if (format === "json" || format === "text") return undefined;
  return format === "verbose_json" && timestamp_granularities.includes("word") ? "words" : "segments";
}

export function audioOptionsOf(form: TranscriptionForm): MessageOptions["audio"] {
  const { response_format: format, languages } = form;
  const prompt = [form.prompt, form.keywords.join(", ")].filter(Boolean).join(" ");
  // Cues are broken by the times of their words.
  const needsWords = form.timestamp_granularities.includes("word") || format === "srt" || format === "vtt";
  return {
    language: form.language ?? (languages.length === 1 ? languages[0] : undefined),
    languages: languages.length > 1 ? languages : undefined,
    // Callers pass the transcript so far, of which the end is what counts.
    prompt: prompt.slice(-maxPromptChars).toWellFormed() || undefined,
    words: needsWords,
    speakers: format === "diarized_json",
    subtitles: "never",
  };
}

/** An entry as `preferredModel` would name it. */
export function referenceTo(entry: Entry): string {
  if (entry.type === "engine") return `engine:${entry.id}`;
  return entry.type === "cli" ? `cli:${entry.label}` : entry.label;
}
