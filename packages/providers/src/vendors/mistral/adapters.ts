import { vendorLanguage } from "@mediabus/core/language";
import type { Adapters, ReadRequest } from "../../adapter.ts";
import type { FormField } from "../../http/body.ts";
import { openAiChat } from "../../protocols/openai-chat.ts";
import { openAiTranscription } from "../../protocols/openai-transcription.ts";
import { segmentsOf } from "../../segments.ts";

const voxtral = openAiTranscription(fieldsOf, {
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

/** Only Voxtral 2 times words: Voxtral 3 refuses the request. Speakers need segments, so they come first. */
function asksForWords({ words, speakers, model }: ReadRequest): boolean {
  return !!words && !speakers && /^voxtral-mini-(latest|2602)$/.test(model);
}

/** Voxtral has no prompt, and takes a language or a request for timestamps but not both. */
function fieldsOf(call: ReadRequest): Record<string, FormField> {
  if (call.speakers) return { diarize: true, timestamp_granularities: "segment" };
  if (asksForWords(call)) return { timestamp_granularities: "word" };
  const language = vendorLanguage(call.language);
  return language?.length === 2 ? { language } : { timestamp_granularities: "segment" };
}
