import { languageCodeOf } from "@mediabus/core/language";
import type { Reading } from "@mediabus/core/reading";
import * as z from "zod";
import { type Adapters, type Call, headersOf } from "../../adapter.ts";
import { extra } from "../../answers.ts";
import { fileBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";

const types = ["audio/ogg", "audio/mpeg", "audio/mp4", "audio/wav", "audio/flac", "audio/webm", "audio/aac"];

export const adapters: Adapters = { audio: { accepts: { types, maxBytes: 2_000_000_000 }, read } };

/** The tags that Deepgram tells apart from the plain language. It lists no others, not even de-DE. */
const variants = /^(multi|en-(US|GB|AU|IN|NZ)|pt-(BR|PT)|zh-(CN|TW|HK|Han[st])|fr-CA|de-CH|nl-BE|es-419)\b/;

const Channel = z.object({
  detected_language: extra(z.string()),
  alternatives: z.array(z.object({ transcript: z.string() })),
});

const Transcription = z.object({
  metadata: extra(z.object({ duration: z.number() })),
  results: z.object({
    channels: z.array(Channel),
    utterances: extra(z.array(z.object({ start: z.number(), end: z.number(), transcript: z.string() }))),
  }),
});

async function read(call: Call): Promise<Reading> {
  const reply = await call.http.send({
    url: `${call.baseUrl}/listen?${queryOf(call)}`,
    headers: headersOf(call, "authorization", "Token "),
    body: fileBody(call.file),
    signal: call.signal,
  });
  const { metadata, results } = parseReply(Transcription, reply);
  return {
    text: results.channels.map((channel) => channel.alternatives[0]?.transcript).join("\n"),
    language: results.channels[0]?.detected_language,
    segments: results.utterances?.map(({ start, end, transcript }) => ({ start, end, text: transcript })),
    usage: { audioSeconds: metadata?.duration },
  };
}

function queryOf({ model, language, options }: Call): URLSearchParams {
  const query = new URLSearchParams({ model, smart_format: "true", utterances: "true" });
  const spoken = variants.exec(language ?? "")?.[0] ?? languageCodeOf(language);
  if (spoken) query.set("language", spoken);
  for (const [name, value] of Object.entries(options)) {
    query.set(
      name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
      String(value),
    );
  }
  // Left to itself, it takes everything for English.
  if (!query.has("language") && !query.has("detect_language")) query.set("detect_language", "true");
  // This would send the transcript elsewhere, and us only a receipt.
  query.delete("callback");
  return query;
}
