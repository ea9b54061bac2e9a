import { vendorLanguage } from "@mediabus/core/language";
import type { Reading } from "@mediabus/core/reading";
import type { Adapters, ReadRequest } from "../../adapter.ts";
import type { FormField } from "../../http/body.ts";
import { HttpFailure } from "../../http/client.ts";
import { openAiChat } from "../../protocols/openai-chat.ts";
import { readWithResponses } from "../../protocols/openai-responses.ts";
import { openAiTranscription, whisperApiFields } from "../../protocols/openai-transcription.ts";

const chat = openAiChat(
  { types: ["image/jpeg", "image/png"], maxBytes: 15_000_000, maxEdge: 2048 },
  // Hidden reasoning counts against it, so a cap that fitted only the answer could leave none.
  { max_completion_tokens: 4096 },
);

export const adapters: Adapters = { image: { ...chat, read: describe }, audio: openAiTranscription(fieldsOf) };

const responsesOnly = /-(pro|codex|deep-research|cyber|rosalind|daybreak|law|healthcare)\b|^computer-use/;

/** Chat comes first, since gateways copy it. A model that is new to us says itself where it answers, at no cost. */
async function describe(call: ReadRequest): Promise<Reading> {
  if (responsesOnly.test(call.model)) return readWithResponses(call);
  return chat.read(call).catch((error) => {
    const isRefusedRoute = error instanceof HttpFailure && error.reason === "badRequest";
    if (isRefusedRoute && /v1\/responses|Responses API|not a chat model/i.test(error.message)) {
      return readWithResponses(call);
    }
    throw error;
  });
}

function fieldsOf(call: ReadRequest): Record<string, FormField> {
  const { language, ...fields } = whisperApiFields(call);
  const expected = [...new Set(call.languages?.flatMap((tag) => vendorLanguage(tag) ?? []))];
  if (call.model.startsWith("gpt-transcribe")) return { ...fields, "languages[]": language ?? expected };
  if (call.model.includes("diarize")) return { response_format: "diarized_json", chunking_strategy: "auto", language };
  return { ...fields, language };
}
