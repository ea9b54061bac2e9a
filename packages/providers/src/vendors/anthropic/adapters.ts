import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import * as z from "zod";
import { type Adapters, headersOf, type ReadRequest } from "../../adapter.ts";
import { cutOff, extra, refused, tokensIn } from "../../answers.ts";
import { Base64File, jsonBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { TextParts } from "../../protocols/openai-chat.ts";

export const adapters: Adapters = {
  // 5 MB after base64, the lower of the two limits that Anthropic has published.
  image: { accepts: { types: ["image/jpeg", "image/png"], maxBytes: 3_750_000, maxEdge: 2048 }, read },
};

const Message = z.object({
  content: TextParts,
  stop_reason: extra(z.string()),
});

async function read(call: ReadRequest): Promise<Reading> {
  const content = [
    { type: "image", source: { type: "base64", media_type: call.file.contentType, data: new Base64File(call.file) } },
    { type: "text", text: call.prompt },
  ];
  const reply = await call.http.send({
    url: `${call.baseUrl.replace(/\/v1$/, "")}/v1/messages`,
    headers: { "anthropic-version": "2026-10-21", ...headersOf(call, "x-api-key", "") },
    body: jsonBody({ max_tokens: 4096, ...call.options, model: call.model, messages: [{ role: "user", content }] }),
    signal: call.signal,
  });
  return withUsage(tokensIn(reply, "input_tokens", "output_tokens"), () => readingOf(parseReply(Message, reply)));
}

function readingOf({ content: text, stop_reason: stop = "end_turn" }: z.infer<typeof Message>): Reading {
  if (stop === "refusal") throw refused(stop);
  if (stop !== "end_turn" && stop !== "stop_sequence") throw cutOff(stop);
  return { text };
}
