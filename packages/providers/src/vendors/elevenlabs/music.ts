import type { MusicAdapter } from "@mediabus/core/music/ports";
import * as z from "zod";
import { extra } from "../../answers.ts";
import { jsonBody } from "../../http/body.ts";
import { faultOf, type ReplyFault } from "../../http/faults.ts";
import type { Reply } from "../../http/reply.ts";
import { audioOf, type Connection, paidRequest, promptWithHints } from "../../music-adapter.ts";

const text = extra(z.string());
const ErrorReply = z.object({
  detail: z.object({ status: text, code: text, message: text, data: extra(z.object({ prompt_suggestion: text })) }),
});

/** Eleven Music, which answers with the track itself. */
export function elevenMusic({ http, baseUrl, model, key, headers }: Connection): MusicAdapter {
  return {
    async submit({ prompt, lyrics, instrumental, durationSeconds }, signal) {
      const reply = await http.send({
        url: `${baseUrl.replace(/\/v1$/, "")}/v1/music`,
        headers: { ...(key && { "xi-api-key": key }), ...headers },
        body: jsonBody({
          model_id: model,
          // Its only field for lyrics is in a plan, which would also have to fix each section's length.
          prompt: promptWithHints({ prompt, lyrics }),
          music_length_ms: durationSeconds && durationSeconds * 1000,
          force_instrumental: instrumental,
        }),
        judge,
        signal,
        ...paidRequest,
      });
      return { tracks: [await audioOf(reply.bytes)] };
    },
  };
}

/** The cause is in the body: a spent balance comes as a 401, and a prompt that names an artist as a 400. */
function judge(reply: Reply): ReplyFault | undefined {
  const detail = reply.status >= 400 ? ErrorReply.safeParse(reply.json).data?.detail : undefined;
  if (!detail) return undefined;
  const { status, code, message = code ?? status, data } = detail;
  const fault = { ...faultOf(reply), explanation: message };
  if ([status, code].includes("quota_exceeded")) return { ...fault, reason: "quota" };
  if (![status, code].includes("bad_prompt")) return fault;
  const suggestion = data?.prompt_suggestion ? ` It suggests: ${data.prompt_suggestion}` : "";
  return { reason: "contentPolicy", explanation: `${message}${suggestion}` };
}
