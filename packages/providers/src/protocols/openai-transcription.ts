import { languageCodeOf } from "@mediabus/core/language";
import type { Accepted } from "@mediabus/media/workspace";
import * as z from "zod";
import { type Adapter, type Call, headersOf } from "../adapter.ts";
import { extra, WhisperJson } from "../answers.ts";
import { type FormField, multipartBody } from "../http/body.ts";
import { judgeErrorInside } from "../http/faults.ts";
import { parseReply } from "../http/reply.ts";

const whisperApiAudio: Accepted = {
  types: ["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac", "audio/webm"],
  // The limit of 25 MB counts the whole form.
  maxBytes: 24_900_000,
};

const count = extra(z.number());

/** The dialects of OpenAI, Groq and Mistral together. */
const Transcription = WhisperJson.extend({
  languages: extra(z.array(z.object({ code: z.string() }))),
  duration: count,
  usage: extra(
    z.object({
      input_tokens: count,
      prompt_tokens: count,
      output_tokens: count,
      completion_tokens: count,
      seconds: count,
      prompt_audio_seconds: count,
    }),
  ),
});

type Fields = Record<string, FormField>;

/** Only Whisper models have `verbose_json`, which adds the language and the segments. */
export const whisperApiFields = ({ model, language, prompt }: Call): Fields => ({
  response_format: /whisper/i.test(model) ? "verbose_json" : "json",
  language: languageCodeOf(language),
  prompt,
});

/** Transcribes through `/audio/transcriptions`. */
export function openAiTranscription(fieldsOf = whisperApiFields, accepts = whisperApiAudio): Adapter {
  return {
    accepts,
    async read(call) {
      const file = { ...call.file, name: call.file.filename };
      const reply = await call.http.send({
        url: `${call.baseUrl}/audio/transcriptions`,
        headers: headersOf(call),
        body: multipartBody({ ...fieldsOf(call), ...call.options, model: call.model, file }),
        signal: call.signal,
        judge: judgeErrorInside,
      });
      const { text, language, languages, segments, duration, usage } = parseReply(Transcription, reply);
      return {
        text,
        language: language ?? languages?.[0]?.code,
        segments,
        usage: {
          inputTokens: usage?.input_tokens ?? usage?.prompt_tokens,
          outputTokens: usage?.output_tokens ?? usage?.completion_tokens,
          audioSeconds: usage?.seconds ?? usage?.prompt_audio_seconds ?? duration,
        },
      };
    },
  };
}
