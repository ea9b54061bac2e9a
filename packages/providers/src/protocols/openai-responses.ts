import { Failure } from "@mediabus/core/failure";
import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import * as z from "zod";
import { headersOf, type ReadRequest } from "../adapter.ts";
import { cutOff, extra, refused, tokensIn } from "../answers.ts";
import { dataUrlOf, jsonBody } from "../http/body.ts";
import { parseReply } from "../http/reply.ts";

/** Hidden reasoning counts against it, and the models that answer only here reason at length. */
const maxOutputTokens = 16_384;

const Part = z.object({ text: extra(z.string()), refusal: extra(z.string()) });
const Item = z.object({ type: z.string(), phase: extra(z.string()), content: extra(z.array(Part)) });
const Response = z.object({
  status: extra(z.string()),
  output: z.array(Item),
  incomplete_details: extra(z.object({ reason: z.string() })),
  error: extra(z.object({ code: z.string(), message: z.string() })),
});

/** Describes a picture through `/responses`. Two options of the chat dialect are taken under their old names too. */
export async function readWithResponses(call: ReadRequest): Promise<Reading> {
  const { max_completion_tokens = maxOutputTokens, reasoning_effort: effort, ...options } = call.options;
  const content = [
    { type: "input_text", text: call.prompt },
    { type: "input_image", image_url: dataUrlOf(call.file), detail: "auto" },
  ];
  const reply = await call.http.send({
    url: `${call.baseUrl}/responses`,
    headers: headersOf(call),
    body: jsonBody({
      // Left to itself, it keeps the picture for 30 days.
      store: false,
      max_output_tokens: max_completion_tokens,
      reasoning: effort && { effort },
      ...options,
      model: call.model,
      input: [{ role: "user", content }],
    }),
    signal: call.signal,
  });
  const usage = tokensIn(reply, "input_tokens", "output_tokens");
  return withUsage(usage, () => ({ text: answerOf(parseReply(Response, reply)) }));
}

function answerOf({ status = "completed", output, incomplete_details, error }: z.infer<typeof Response>): string {
  const parts = output.flatMap(({ type, phase, content = [] }) =>
    type === "message" && phase !== "commentary" ? content : [],
  );
  const refusal = parts.find((part) => part.refusal)?.refusal;
  if (refusal) throw refused(refusal);
  if (error?.code.includes("policy")) throw refused(error.message);
  if (error) throw new Failure(error.code.includes("image") ? "badRequest" : "unavailable", error.message);
  if (incomplete_details?.reason === "content_filter") throw refused(incomplete_details.reason);
  if (status !== "completed") throw cutOff(incomplete_details?.reason ?? status);
  return parts.flatMap(({ text }) => text ?? []).join("\n");
}
