import { Failure } from "@mediabus/core/failure";
import { type Reading, Segment } from "@mediabus/core/understanding/media-engine";
import * as z from "zod";
import { languageCodeOf } from "./language.ts";

/** A field of a reply that is good to have. If it is null or malformed, the answer is still worth its price. */
export const extra = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

/** The JSON that Whisper introduced, and that its many servers copy. */
export const WhisperJson = z.object({
  text: z.string(),
  language: extra(z.string()),
  segments: extra(z.array(Segment)),
});

export const cutOff = (sign: string): Failure =>
  new Failure("empty", `The answer was cut off (${sign}). Ask for a shorter one, or choose another model.`);

export const refused = (words: string): Failure => new Failure("contentPolicy", `The model refused: ${words}`);

/** Gives every engine's answer the same form, and refuses a blank one. */
export function tidy({ text, language, segments = [], usage = {} }: Reading): Reading {
  const words = clean(text);
  if (!words) throw new Failure("empty", "The answer was blank.");
  const code = languageCodeOf(language);
  const spoken = segments.map((segment) => ({ ...segment, text: clean(segment.text) })).filter(({ text }) => text);
  const billed = Object.entries(usage).filter(([, amount]) => amount !== undefined);
  return {
    text: words,
    ...(code && { language: code }),
    ...(spoken.length > 0 && { segments: spoken }),
    ...(billed.length > 0 && { usage: Object.fromEntries(billed) }),
  };
}

/** Whisper marks silence in its text, and can stop half-way through a character. */
const clean = (text: string): string =>
  text
    .toWellFormed()
    .replace(/\[BLANK_AUDIO\] ?|\uFFFD/g, "")
    .trim();

/** What a general model must be told in order to transcribe. A speech engine would take it for the audio's start. */
export function transcriptionPrompt({ prompt, language }: { prompt?: string; language?: string }): string {
  return [
    "Transcribe the audio word for word, in the language spoken. Answer with the transcript alone.",
    languageCodeOf(language) && `The language is ${language}.`,
    prompt,
  ]
    .filter(Boolean)
    .join(" ");
}

export const promptWith = (prompt: string | undefined, layout: string | undefined): string | undefined =>
  [prompt, layout].filter(Boolean).join(" ") || undefined;
