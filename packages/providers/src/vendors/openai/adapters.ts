import type { Adapters, Call } from "../../adapter.ts";
import type { FormField } from "../../http/body.ts";
import { openAiChat } from "../../protocols/openai-chat.ts";
import { openAiTranscription, whisperApiFields } from "../../protocols/openai-transcription.ts";

export const adapters: Adapters = {
  image: openAiChat(
    { types: ["image/jpeg", "image/png"], maxBytes: 15_000_000, maxEdge: 2048 },
    // Hidden reasoning counts against it, so a cap that fitted only the answer could leave none.
    { max_completion_tokens: 4096 },
  ),
  audio: openAiTranscription(fieldsOf),
};

function fieldsOf(call: Call): Record<string, FormField> {
  const { language, ...fields } = whisperApiFields(call);
  if (call.model.startsWith("gpt-transcribe")) return { ...fields, "languages[]": language };
  if (call.model.includes("diarize")) return { response_format: "diarized_json", chunking_strategy: "auto", language };
  return { ...fields, language };
}
