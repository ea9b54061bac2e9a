import { mkdtempDisposable, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Failure } from "@mediabus/core/failure";
import { maxMinimaxPromptChars } from "@mediabus/core/music/catalog";
import type { MusicVendor, Order } from "@mediabus/core/music/ports";
import * as z from "zod";
import { jsonBody } from "../http/body.ts";
import { parseReply } from "../http/reply.ts";
import { judgeMinimax, minimaxOrigin } from "../protocols/minimax-api.ts";
import { extra } from "../reading.ts";
import { audioOf } from "./audio.ts";
import { type Connection, maxTrackReplyBytes, paidRequest } from "./connection.ts";

const downloadTimeoutSeconds = 60;

const Answer = z.object({ data: extra(z.object({ audio: extra(z.string()), audio_url: extra(z.string()) })) });

/** `allowHosts` is for a track that comes as a link, which is no more trusted than a user's. */
export function minimaxMusic({ http, baseUrl, model, key, headers }: Connection, allowHosts: string[]): MusicVendor {
  return {
    async submit(order, signal) {
      const reply = await http.send({
        url: `${minimaxOrigin(baseUrl)}/v1/music_generation`,
        headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
        body: jsonBody({
          model,
          prompt: promptOf(order),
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
      const bytes = /^https?:/.test(audio) ? await fetchTrack(audio, allowHosts) : fromHex(audio);
      return { tracks: [await audioOf(bytes)] };
    },
  };
}

/** There is no field for the length. A prompt near the limit gives up its last words to the hint. */
function promptOf({ prompt, durationSeconds }: Order): string {
  const hint = durationSeconds ? `\n\nLength: about ${durationSeconds} seconds.` : "";
  return prompt.slice(0, maxMinimaxPromptChars - hint.length).toWellFormed() + hint;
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

async function fetchTrack(url: string, allowHosts: string[]): Promise<Buffer> {
  const { download } = await import("../download/download.ts");
  await using scratch = await mkdtempDisposable(join(tmpdir(), "mediabus-track-"));
  const limits = { maxBytes: maxTrackReplyBytes, timeoutSeconds: downloadTimeoutSeconds };
  const { path } = await download(url, { ...limits, allowHosts, directory: scratch.path });
  return await readFile(path);
}
