import { languageCodeOf } from "@mediabus/core/language";
import type { Adapters } from "../../adapter.ts";
import { openAiChat } from "../../protocols/openai-chat.ts";
import { openAiTranscription } from "../../protocols/openai-transcription.ts";

export const adapters: Adapters = {
  image: openAiChat(),
  audio: openAiTranscription(
    // Voxtral has no prompt, and takes a language or a request for timestamps but not both.
    (call) => {
      const language = languageCodeOf(call.language);
      return language?.length === 2 ? { language } : { timestamp_granularities: "segment" };
    },
    { types: ["audio/ogg", "audio/mpeg", "audio/wav", "audio/flac", "audio/webm"], maxBytes: 500_000_000 },
  ),
};
