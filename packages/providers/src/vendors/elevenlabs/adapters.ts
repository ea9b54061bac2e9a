import { vendorLanguage } from "@mediabus/core/language";
import type { Reading } from "@mediabus/core/reading";
import * as z from "zod";
import { type Adapters, headersOf, type ReadRequest } from "../../adapter.ts";
import { extra } from "../../answers.ts";
import { multipartBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { segmentsOf } from "../../segments.ts";

const types = ["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac", "audio/webm", "audio/aac"];

export const adapters: Adapters = { audio: { accepts: { types, maxBytes: 2_000_000_000 }, read } };

/** A word may come with no time, which is then estimated like any other that is wrong. */
const time = z.number().catch(-1);
const Word = z.object({ text: z.string(), type: z.string(), start: time, end: time, speaker_id: extra(z.string()) });

const Transcript = z.object({
  text: z.string(),
  language_code: extra(z.string()),
  words: extra(z.array(Word)),
  audio_duration_secs: extra(z.number()),
});

async function read(call: ReadRequest): Promise<Reading> {
  const reply = await call.http.send({
    url: `${call.baseUrl.replace(/\/v1$/, "")}/v1/speech-to-text`,
    headers: headersOf(call, "xi-api-key", ""),
    body: multipartBody({
      // It would write "(laughter)" among the words, and "(silence)" where there are none.
      tag_audio_events: false,
      diarize: call.speakers || undefined,
      // Its own list has Filipino, and no Tagalog.
      language_code: vendorLanguage(call.language)?.replace(/^tl$/, "fil"),
      ...call.options,
      // This would send the transcript elsewhere, and us only a receipt.
      webhook: undefined,
      model_id: call.model,
      file: { ...call.file, name: call.file.filename },
    }),
    signal: call.signal,
  });
  const { text, language_code: language, words = [], audio_duration_secs } = parseReply(Transcript, reply);
  const spoken = words.filter(({ type }) => type !== "spacing");
  return {
    text,
    language,
    segments: segmentsOf(spoken.map(({ start, end, text, speaker_id }) => ({ start, end, text, speaker: speaker_id }))),
    usage: { audioSeconds: audio_duration_secs },
  };
}
