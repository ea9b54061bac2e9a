import { Failure } from "@mediabus/core/failure";
import type { MusicAdapter, Order } from "@mediabus/core/music/ports";
import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { audioOf, type Connection, paidRequest } from "../../music-adapter.ts";
import { judgeMinimax, minimaxOrigin } from "./api.ts";

const Answer = z.object({ data: extra(z.object({ audio: extra(z.string()), audio_url: extra(z.string()) })) });

export function minimaxMusic(
  { http, baseUrl, model, key, headers, download }: Connection,
  maxPromptChars: number,
): MusicAdapter {
  return {
    async submit(order, signal) {
      const reply = await http.send({
        url: `${minimaxOrigin(baseUrl)}/v1/music_generation`,
        headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
        body: jsonBody({
          model,
          prompt: promptOf(order, maxPromptChars),
          ...vocalsOf(order),
          output_format: "hex",
          audio_setting: { format: "mp3", sample_rate: 44_100, bitrate: 256_000 },
        }),
        judge: judgeMinimax,
        signal,
        ...paidRequest,
      });
      const { data } = parseReply(Answer, reply);
      const audio = data?.audio || data?.audio_url || "";
      const bytes = /^https?:/.test(audio) ? await download(audio).catch(asUnfetched) : fromHex(audio);
      return { tracks: [await audioOf(bytes)] };
    },
  };
}

/** There is no field for the length. A prompt near the limit gives up its last words to the hint. */
function promptOf({ prompt, durationSeconds }: Order, maxChars: number): string {
  const hint = durationSeconds ? `\n\nLength: about ${durationSeconds} seconds.` : "";
  return prompt.slice(0, maxChars - hint.length).toWellFormed() + hint;
}

/** MiniMax wants exactly one of the three. */
function vocalsOf({ instrumental, lyrics }: Order): object {
  if (instrumental) return { is_instrumental: true };
  return lyrics ? { lyrics } : { lyrics_optimizer: true };
}

function fromHex(hex: string): Buffer {
  const bytes = Buffer.from(hex, "hex");
  // Decoding stops, with no error, at the first bad digit.
  if (bytes.length * 2 !== hex.length || /[^\da-f]/i.test(hex)) {
    throw new Failure("unreadable", "The reply's audio is not valid hex. If this persists, check the baseUrl.");
  }
  return bytes;
}

/** The track has been made, so this must not pass for a request that was turned away. */
function asUnfetched(error: unknown): never {
  throw error instanceof Failure
    ? new Failure("unreadable", `The track could not be fetched. ${error.message}`)
    : error;
}
