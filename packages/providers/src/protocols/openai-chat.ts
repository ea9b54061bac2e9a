import { withUsage } from "@mediabus/core/usage/billed";
import type { Accepted } from "@mediabus/media/workspace";
import * as z from "zod";
import { type Adapter, headersOf } from "../adapter.ts";
import { cutOff, extra, refused, tokensIn } from "../answers.ts";
import { dataUrlOf, jsonBody } from "../http/body.ts";
import { judgeErrorInside } from "../http/faults.ts";
import { parseReply } from "../http/reply.ts";
import { onlyReasoning } from "../markup.ts";

/** Within every vision API's limits that we know of. The tightest are 4 MB after base64, and 2,000 px. */
export const commonImages: Accepted = { types: ["image/jpeg", "image/png"], maxBytes: 2_900_000, maxEdge: 2000 };

/** The text among a reply's parts. A part with reasoning has no `text`. */
export const TextParts = z
  .array(z.object({ type: z.string(), text: extra(z.string()) }))
  .transform((parts) => parts.map((part) => (part.type === "text" ? part.text : "")).join(""));

const Choice = z.object({
  message: z.object({
    content: z.union([z.string(), TextParts]).nullish(),
    refusal: extra(z.string()),
    reasoning_content: extra(z.string()),
    reasoning: extra(z.string()),
  }),
  finish_reason: extra(z.string()),
});

const Completion = z.object({ choices: z.tuple([Choice], z.unknown()) });

/** Describes a picture through `/chat/completions`. `fields` are those that only this vendor takes. */
export function openAiChat(
  accepts = commonImages,
  fields: Record<string, unknown> = {},
  judge = judgeErrorInside,
): Adapter {
  return {
    accepts,
    async read(call) {
      const content = [
        { type: "text", text: call.prompt },
        { type: "image_url", image_url: { url: dataUrlOf(call.file) } },
      ];
      const reply = await call.http.send({
        url: `${call.baseUrl}/chat/completions`,
        headers: headersOf(call),
        body: jsonBody({ ...fields, ...call.options, model: call.model, messages: [{ role: "user", content }] }),
        signal: call.signal,
        judge,
      });
      const usage = tokensIn(reply, "prompt_tokens", "completion_tokens");
      return withUsage(usage, () => ({ text: answerOf(parseReply(Completion, reply).choices[0]) }));
    },
  };
}

function answerOf({ message, finish_reason: finish }: z.infer<typeof Choice>): string {
  if (message.refusal) throw refused(message.refusal);
  if (finish === "content_filter") throw refused(finish);
  if (finish === "length" || finish === "model_length" || finish === "error") throw cutOff(finish);
  if (!message.content?.trim() && (message.reasoning_content || message.reasoning)) throw onlyReasoning();
  return message.content ?? "";
}
