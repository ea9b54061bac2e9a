import { vendorLanguage } from "@mediabus/core/language";
import type { Reading, Segment } from "@mediabus/core/reading";
import * as z from "zod";
import { type Adapters, headersOf, type ReadRequest } from "../../adapter.ts";
import { extra } from "../../answers.ts";
import { fileBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";

const types = ["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac", "audio/webm", "audio/aac"];

export const adapters: Adapters = { audio: { accepts: { types, maxBytes: 2_000_000_000 }, read } };

/** The tags that Deepgram tells apart from the plain language. It lists no others, not even de-DE. */
const variants = /^(multi|en-(US|GB|AU|IN|NZ)|pt-(BR|PT)|zh-(CN|TW|HK|Han[st])|fr-CA|de-CH|nl-BE|es-419)\b/;

const Channel = z.object({
  detected_language: extra(z.string()),
  alternatives: z.array(z.object({ transcript: z.string(), languages: extra(z.array(z.string())) })),
});

const times = { start: z.number(), end: z.number() };
const Word = z.object({ ...times, word: z.string(), punctuated_word: extra(z.string()), language: extra(z.string()) });
const Utterance = z.object({
  ...times,
  transcript: z.string(),
  speaker: extra(z.number()),
  words: extra(z.array(Word)),
});

const Transcription = z.object({
  metadata: extra(z.object({ duration: z.number() })),
  results: z.object({
    channels: z.array(Channel),
    utterances: extra(z.array(Utterance)),
  }),
});

async function read(call: ReadRequest): Promise<Reading> {
  const reply = await call.http.send({
    url: `${call.baseUrl}/listen?${queryOf(call)}`,
    headers: headersOf(call, "authorization", "Token "),
    body: fileBody(call.file),
    signal: call.signal,
  });
  const { metadata, results } = parseReply(Transcription, reply);
  const [channel] = results.channels;
  const mostSpoken = channel?.alternatives[0]?.languages?.[0];
  return {
    text: results.channels.map(({ alternatives }) => alternatives[0]?.transcript).join("\n"),
    language: channel?.detected_language ?? mostSpoken,
    // The rest of the recording may be in another, which it would lose if it were told this one.
    ...(mostSpoken && { isLanguageGuess: true }),
    segments: results.utterances?.map(segmentOf),
    usage: { audioSeconds: metadata?.duration },
  };
}

function segmentOf({ start, end, transcript, speaker, words = [] }: z.infer<typeof Utterance>): Segment {
  const byLanguage = [...Map.groupBy(words, ({ language }) => language)];
  return {
    start,
    end,
    text: transcript,
    language: byLanguage.sort(([, a], [, b]) => b.length - a.length)[0]?.[0],
    speaker: speaker?.toString(),
    words: words.map((word) => ({ start: word.start, end: word.end, text: word.punctuated_word ?? word.word })),
  };
}

function queryOf({ model, language, speakers, options }: ReadRequest): URLSearchParams {
  const query = new URLSearchParams({ model, smart_format: "true", utterances: "true" });
  const spoken = variants.exec(language ?? "")?.[0] ?? vendorLanguage(language)?.replace(/^yue$/, "zh-HK");
  if (spoken) query.set("language", spoken);
  for (const [name, value] of Object.entries(options)) {
    query.set(
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      String(value),
    );
  }
  if (speakers && !query.has("diarize") && !query.has("diarize_model")) query.set("diarize_model", "latest");
  // Left to itself, it takes everything for English. Detection picks one of 35 languages; Nova-3's `multi` mixes 55.
  if (!query.has("language") && !query.has("detect_language")) {
    if (/^nova-3(-general)?$/.test(model)) query.set("language", "multi");
    else query.set("detect_language", "true");
  }
  // This would send the transcript elsewhere, and us only a receipt.
  query.delete("callback");
  return query;
}
