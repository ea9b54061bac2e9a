import { whisperTimes } from "@mediabus/core/chain/times";
import { vendorLanguage } from "@mediabus/core/language";
import { TimedText } from "@mediabus/core/reading";
import type { Accepted } from "@mediabus/media/workspace";
import * as z from "zod";
import { type Adapter, headersOf, type ReadRequest } from "../adapter.ts";
import { extra, WhisperJson } from "../answers.ts";
import { type FormField, multipartBody } from "../http/body.ts";
import { judgeErrorInside } from "../http/faults.ts";
import { parseReply } from "../http/reply.ts";
import { withWords } from "../segments.ts";

const whisperApiAudio: Accepted = {
  types: ["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac", "audio/webm"],
  // The limit of 25 MB counts the whole form.
  maxBytes: 24_900_000,
};

const count = extra(z.number());

const Segment = TimedText.extend({ speaker: extra(z.string()), speaker_id: extra(z.string()) }).transform(
  ({ speaker_id, speaker = speaker_id, ...timed }) => ({ ...timed, speaker }),
);
const Word = z
  .object({ start: z.number(), end: z.number(), word: z.string() })
  .transform(({ word, ...times }) => ({ ...times, text: word }));

/** The dialects of OpenAI, Groq and Mistral together. */
const Transcription = WhisperJson.extend({
  segments: extra(z.array(Segment)),
  words: extra(z.array(Word)),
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

/** Only Whisper models have `verbose_json`, which adds the language, the segments and, if asked, the words. */
export function whisperApiFields({ model, language, prompt, words, speakers, options }: ReadRequest): Fields {
  const format = options.response_format ?? (whisperTimes(model) ? "verbose_json" : "json");
  return {
    response_format: format,
    "timestamp_granularities[]": (words || speakers) && format === "verbose_json" ? ["segment", "word"] : undefined,
    language: vendorLanguage(language),
    prompt,
  };
}

/** Transcribes through `/audio/transcriptions`, or translates through its neighbour. */
export function openAiTranscription(fieldsOf = whisperApiFields, accepts = whisperApiAudio): Adapter {
  return {
    accepts,
    async read(call) {
      const file = { ...call.file, name: call.file.filename };
      const fields = call.translates ? { response_format: "verbose_json", prompt: call.prompt } : fieldsOf(call);
      const reply = await call.http.send({
        url: `${call.baseUrl}/audio/${call.translates ? "translations" : "transcriptions"}`,
        headers: headersOf(call),
        body: multipartBody({ ...fields, ...call.options, model: call.model, file }),
        signal: call.signal,
        judge: judgeErrorInside,
      });
      const {
        text,
        language,
        languages,
        segments = [],
        words = [],
        duration,
        usage,
      } = parseReply(Transcription, reply);
      return {
        text,
        language: call.translates ? "en" : (language ?? languages?.[0]?.code),
        ...(call.translates && { isLanguageGuess: true }),
        segments: withWords(segments, words),
        usage: {
          inputTokens: usage?.input_tokens ?? usage?.prompt_tokens,
          outputTokens: usage?.output_tokens ?? usage?.completion_tokens,
          audioSeconds: usage?.seconds ?? usage?.prompt_audio_seconds ?? duration,
        },
      };
    },
  };
}
