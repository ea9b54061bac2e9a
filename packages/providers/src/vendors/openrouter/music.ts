import { Failure } from "@mediabus/core/failure";
import type { Music, MusicAdapter } from "@mediabus/core/music/ports";
import { throwBilled } from "@mediabus/core/usage/billed";
import * as z from "zod";
import { cutOff, extra, refused } from "../../answers.ts";
import { dataUrlOf, jsonBody } from "../../http/body.ts";
import { faultOf, judgeErrorInside, type ReplyFault } from "../../http/faults.ts";
import { parseReply, type Reply, replyOf } from "../../http/reply.ts";
import { excerpt, secretsOf } from "../../http/scrub.ts";
import { audioOf, type Connection, paidRequest, promptWithHints } from "../../music-adapter.ts";

const text = extra(z.string());
const tokens = extra(z.int());
const Delta = z.object({ content: text, audio: z.object({ data: z.string().nullish(), transcript: text }).nullish() });
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: text })).default([]),
  usage: extra(z.object({ prompt_tokens: tokens, completion_tokens: tokens })),
});
type Chunk = z.infer<typeof Chunk>;

/** Far more than the longest track comes in. */
const maxChunks = 100_000;

/** A model that answers a chat with audio, which OpenRouter gives only as a stream. */
export function openRouterMusic({ http, baseUrl, model, key, headers: configured }: Connection): MusicAdapter {
  const url = `${baseUrl}/chat/completions`;
  const headers = { ...(key && { authorization: `Bearer ${key}` }), ...configured };
  return {
    async submit(order, signal) {
      const images = order.images.map((file) => ({ type: "image_url", image_url: { url: dataUrlOf(file) } }));
      const body = jsonBody({
        model,
        messages: [{ role: "user", content: [{ type: "text", text: promptWithHints(order) }, ...images] }],
        modalities: ["text", "audio"],
        audio: { format: "mp3" },
        stream: true,
      });
      const secrets = secretsOf(url, headers);
      const chunks = chunksOf(await http.send({ url, headers, body, signal, judge, ...paidRequest }), secrets);
      const counts = chunks.findLast((chunk) => chunk.usage)?.usage;
      const usage = counts && { inputTokens: counts.prompt_tokens, outputTokens: counts.completion_tokens };
      return { ...(await musicOf(chunks, secrets).catch((error) => throwBilled(error, usage))), usage };
    },
  };
}

/** It leaves a 200 alone: an error inside one comes after the work has begun, and must not lead to a second request. */
function judge(reply: Reply): ReplyFault | undefined {
  const isFlagged = reply.status === 403 && /flagged|moderation/i.test(reply.bytes.toString());
  return isFlagged ? { ...faultOf(reply), reason: "contentPolicy" } : undefined;
}

function chunksOf(reply: Reply, secrets: string[]): Chunk[] {
  const chunks: Chunk[] = [];
  for (const [, data = ""] of reply.bytes.toString().matchAll(/^data: ?([^\r\n]+)/gm)) {
    if (data === "[DONE]") return chunks;
    if (chunks.length === maxChunks) throw new Failure("tooLarge", `The reply has over ${maxChunks} parts.`);
    const event = replyOf(200, {}, Buffer.from(data));
    throwErrorInside(event, secrets);
    chunks.push(parseReply(Chunk, event));
  }
  if (chunks.length === 0) throwErrorInside(reply, secrets);
  // An MP3 plays however much of it is missing, so only the stream's last line shows that it is whole.
  throw new Failure("unavailable", "The reply ended before the track did.");
}

function throwErrorInside(reply: Reply, secrets: string[]): void {
  const fault = judgeErrorInside(reply);
  if (fault) throw new Failure(fault.reason, `The model failed: ${excerpt(fault.explanation ?? "", secrets)}`);
}

async function musicOf(chunks: Chunk[], secrets: string[]): Promise<Music> {
  const choices = chunks.flatMap(({ choices: [first] }) => first ?? []);
  const finish = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
  if (finish === "length") throw cutOff(finish);
  if (finish === "content_filter") throw refused(`${finish}. Reword the prompt or lyrics.`);
  if (finish === "error") throw new Failure("unavailable", "The model failed before the track ended.");

  const joined = (part: (delta: z.infer<typeof Delta>) => string | null | undefined): string =>
    choices.map(({ delta }) => (delta && part(delta)) ?? "").join("");
  const words = (joined(({ audio }) => audio?.transcript) || joined(({ content }) => content)).trim();
  // The pieces are cut anywhere in one base64 text, or are each padded. Decoding stops at the first padding.
  const runs = joined(({ audio }) => audio?.data).split(/=+/, maxChunks + 1);
  const bytes = Buffer.concat(runs.map((run) => Buffer.from(run, "base64")));
  if (bytes.length === 0 && words)
    throw new Failure("empty", `The reply held no audio, only: ${excerpt(words, secrets)}`);
  return { tracks: [await audioOf(bytes)], lyrics: words || undefined };
}
