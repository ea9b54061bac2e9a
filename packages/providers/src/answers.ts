import type { Usage } from "@mediabus/core/attempt";
import { Failure } from "@mediabus/core/failure";
import { languageCodeOf } from "@mediabus/core/language";
import { TimedText } from "@mediabus/core/reading";
import * as z from "zod";
import type { Reply } from "./http/reply.ts";

/** A field of a reply that is good to have. If it is null or malformed, the answer is still worth its price. */
export const extra = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

/** The JSON that Whisper introduced, and that its many servers copy. */
export const WhisperJson = z.object({
  text: z.string(),
  language: extra(z.string()),
  segments: extra(z.array(TimedText)),
});

export const cutOff = (sign: string): Failure =>
  new Failure("empty", `The answer was cut off (${sign}). Ask for a shorter one, or choose another model.`);

export const refused = (words: string): Failure => new Failure("contentPolicy", `The model refused: ${words}`);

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

const Counts = z.object({ usage: z.record(z.string(), extra(z.number())) });

/** The tokens that a reply reports under `usage`. They are read by themselves, since the rest may be malformed. */
export function tokensIn({ json }: Pick<Reply, "json">, input: string, output: string): Usage {
  const usage = Counts.safeParse(json).data?.usage;
  return { inputTokens: usage?.[input], outputTokens: usage?.[output] };
}
