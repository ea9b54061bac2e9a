import type { Reading } from "@mediabus/core/reading";
import * as z from "zod";
import { type Adapters, headersOf, type ReadRequest } from "../../adapter.ts";
import { dataUrlOf, jsonBody } from "../../http/body.ts";
import { parseReply } from "../../http/reply.ts";
import { commonImages, openAiChat } from "../../protocols/openai-chat.ts";
import { judgeMinimax, minimaxOrigin } from "./api.ts";

const chat = openAiChat(commonImages, {}, judgeMinimax);

export const adapters: Adapters = {
  image: {
    accepts: commonImages,
    read: (call) =>
      call.model.startsWith("MiniMax-VL")
        ? readWithVlm(call)
        : chat.read({ ...call, baseUrl: `${minimaxOrigin(call.baseUrl)}/v1` }),
  },
};

const Description = z.object({ content: z.string().nullish() });

/** The route has one model, and no field to name it. */
async function readWithVlm(call: ReadRequest): Promise<Reading> {
  const reply = await call.http.send({
    url: `${minimaxOrigin(call.baseUrl)}/v1/coding_plan/vlm`,
    headers: headersOf(call),
    body: jsonBody({ prompt: call.prompt, image_url: dataUrlOf(call.file) }),
    signal: call.signal,
    judge: judgeMinimax,
  });
  return { text: parseReply(Description, reply).content ?? "" };
}
