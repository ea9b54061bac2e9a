import { vendorLanguage } from "@mediabus/core/language";
import type { Adapters, ReadRequest } from "../../adapter.ts";
import type { FormField } from "../../http/body.ts";
import { openAiChat } from "../../protocols/openai-chat.ts";
import { openAiTranscription } from "../../protocols/openai-transcription.ts";
import { segmentsOf } from "../../segments.ts";
import { timesWords } from "./models.ts";

const voxtral = openAiTranscription((call) => ({ ...fieldsOf(call), context_bias: termsIn(call.prompt) }), {
  types: ["audio/ogg", "audio/mpeg", "audio/wav", "audio/flac", "audio/webm"],
  maxBytes: 500_000_000,
});

export const adapters: Adapters = {
  image: openAiChat(),
  audio: {
    ...voxtral,
    async read(call) {
      const reading = await voxtral.read(call);
      return {
        ...reading,
        // Asked for words, it gives each as a segment.
        ...(asksForWords(call) && { segments: segmentsOf(reading.segments ?? []) }),
        // Told this language, the later parts of a recording would come without their times.
        ...(reading.language && { isLanguageGuess: true }),
      };
    },
  },
};

const maxTerms = 100;

/** Voxtral has no prompt, but a list of terms. One may hold no space, so a name's words are joined by "_". */
function termsIn(prompt = ""): string[] {
  const phrases = prompt.split(/[,;\n]|[.!?]\s/).map((phrase) => phrase.trim().split(/\s+/));
  const terms = phrases.flatMap((words) =>
    words.length <= 3 ? words.join("_") : words.filter((word) => /\p{Lu}/u.test(word)),
  );
  return [...new Set(terms.filter(Boolean))].slice(-maxTerms);
}

/** Speakers need segments, so they come first. */
function asksForWords({ words, speakers, model }: ReadRequest): boolean {
  return !!words && !speakers && timesWords(model);
}

/** Voxtral takes a language or a request for timestamps but not both. */
function fieldsOf(call: ReadRequest): Record<string, FormField> {
  if (call.speakers) return { diarize: true, timestamp_granularities: "segment" };
  if (asksForWords(call)) return { timestamp_granularities: "word" };
  const language = vendorLanguage(call.language);
  return language?.length === 2 ? { language } : { timestamp_granularities: "segment" };
}
