import { Failure } from "@mediabus/core/failure";
import type { Music, MusicAdapter } from "@mediabus/core/music/ports";
import { billedIn, throwBilled } from "@mediabus/core/usage/billed";
import * as z from "zod";
import { extra, refused } from "../../answers.ts";
import { Base64File, jsonBody } from "../../http/body.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import { excerpt, secretsOf } from "../../http/scrub.ts";
import { audioOf, type Connection, paidRequest, promptWithHints } from "../../music-adapter.ts";
import { generateContentUrl } from "./api.ts";
import { finishFault } from "./finish-reasons.ts";
import { usageOf } from "./usage.ts";

const Data = extra(z.object({ data: z.string() }));
const Part = z.object({ text: extra(z.string()), thought: extra(z.boolean()), inlineData: Data, inline_data: Data });
const Answer = z.object({
  candidates: z
    .array(z.object({ content: extra(z.object({ parts: z.array(Part) })), finishReason: extra(z.string()) }))
    .default([]),
  promptFeedback: extra(z.object({ blockReason: z.string() })),
});

/** Google's Lyria, through Gemini's `generateContent`. */
export function lyria({ http, baseUrl, model, key, headers: configured }: Connection): MusicAdapter {
  const url = generateContentUrl(baseUrl, model);
  const headers = { ...(key && { "x-goog-api-key": key }), ...configured };
  return {
    async submit(order, signal) {
      const images = order.images.map((file) => ({
        inlineData: { mimeType: file.contentType, data: new Base64File(file) },
      }));
      const body = jsonBody({
        contents: [{ role: "user", parts: [{ text: promptWithHints(order) }, ...images] }],
        generationConfig: { responseModalities: ["AUDIO", "TEXT"] },
        store: false,
      });
      const reply = await http.send({ url, headers, body, signal, ...paidRequest });
      const usage = billedIn(usageOf(reply));
      return { ...(await musicOf(reply, secretsOf(url, headers)).catch((error) => throwBilled(error, usage))), usage };
    },
  };
}

async function musicOf(reply: Reply, secrets: string[]): Promise<Music> {
  const { candidates, promptFeedback } = parseReply(Answer, reply);
  const { content, finishReason = "STOP" } = candidates[0] ?? {};
  const finish = excerpt(finishReason, secrets, 50);
  const advice = "Reword the prompt or lyrics.";
  if (promptFeedback) throw refused(`${excerpt(promptFeedback.blockReason, secrets)}. ${advice}`);
  // Not `empty`, which would earn a second paid request.
  if (/^(OTHER|FINISH_REASON_UNSPECIFIED)$/.test(finish)) {
    throw new Failure(
      "unavailable",
      `The model stopped, and gave no cause (${finish}). If it does so again: ${advice}`,
    );
  }
  // Whatever audio came with such an end is not the whole track.
  const fault = finishFault(finish);
  if (fault) throw fault;
  const parts = content?.parts.filter((part) => !part.thought) ?? [];
  const audio = parts.map((part) => (part.inlineData ?? part.inline_data)?.data).find(Boolean);
  const text = parts.flatMap((part) => part.text?.trim() || []).join("\n\n");
  if (audio) {
    return {
      tracks: [await audioOf(Buffer.from(audio, "base64"))],
      lyrics: text || undefined,
    };
  }
  throw new Failure("empty", `The reply held no audio${text ? `, only: ${excerpt(text, secrets)}` : "."}`);
}
