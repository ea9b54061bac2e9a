import { readFile } from "node:fs/promises";
import type { ContentBlock, DocumentFormat, ImageFormat, VideoFormat } from "@aws-sdk/client-bedrock-runtime";
import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import type { Accepted } from "@mediabus/media/workspace";
import * as z from "zod";
import type { Adapter, Adapters } from "../../adapter.ts";
import { cutOff, extra, refused, tokensIn } from "../../answers.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import { converseRequest } from "./request.ts";

const office = "application/vnd.openxmlformats-officedocument";

const imageFormats: Record<string, ImageFormat> = { "image/jpeg": "jpeg", "image/png": "png" };
const videoFormats: Record<string, VideoFormat> = {
  "video/mp4": "mp4",
  "video/quicktime": "mov",
  "video/webm": "webm",
  "video/x-matroska": "mkv",
  "video/mpeg": "mpeg",
  "video/3gpp": "three_gp",
  "video/x-flv": "flv",
  "video/x-ms-wmv": "wmv",
};
const documentFormats: Record<string, DocumentFormat> = {
  "application/pdf": "pdf",
  "application/msword": "doc",
  "application/vnd.ms-excel": "xls",
  [`${office}.wordprocessingml.document`]: "docx",
  [`${office}.spreadsheetml.sheet`]: "xlsx",
  "text/csv": "csv",
  "text/html": "html",
  "text/markdown": "md",
  "text/plain": "txt",
  "text/vcard": "txt",
  "text/calendar": "txt",
};

export const adapters: Adapters = {
  image: converse(imageFormats, { maxBytes: 3_750_000, maxEdge: 2048 }, (image) => ({ image })),
  // A request holds 25 MB, counted after base64.
  video: { ...converse(videoFormats, { maxBytes: 18_000_000 }, (video) => ({ video })), ignoresSound: true },
  // The model reads the name as it does a prompt, so the sender's is not passed on.
  document: converse(documentFormats, { maxBytes: 4_500_000 }, (file) => ({ document: { ...file, name: "document" } })),
};

function converse<Format>(
  formats: Record<string, Format>,
  limits: Omit<Accepted, "types">,
  blockOf: (file: { format: Format | undefined; source: { bytes: Uint8Array } }) => ContentBlock,
): Adapter {
  return {
    accepts: { ...limits, types: Object.keys(formats) },
    async read(call) {
      const { contentType, path } = call.file;
      const block = blockOf({ format: formats[contentType], source: { bytes: await readFile(path) } });
      const request = await converseRequest(call, {
        modelId: call.model,
        messages: [{ role: "user", content: [block, { text: call.prompt ?? "" }] }],
        // A document's text needs all the room that the model has.
        inferenceConfig: { ...(!block.document && { maxTokens: 4096 }), ...call.options },
      });
      const reply = await call.http.send(request);
      return withUsage(tokensIn(reply, "inputTokens", "outputTokens"), () => readingOf(reply));
    },
  };
}

/** A block of reasoning has no `text`. */
const Answer = z.object({
  output: z.object({ message: z.object({ content: z.array(z.object({ text: extra(z.string()) })) }) }),
  stopReason: extra(z.string()),
});

function readingOf(reply: Reply): Reading {
  const { output, stopReason = "end_turn" } = parseReply(Answer, reply);
  if (stopReason === "content_filtered" || stopReason === "guardrail_intervened") throw refused(stopReason);
  if (stopReason !== "end_turn" && stopReason !== "stop_sequence") throw cutOff(stopReason);
  return { text: output.message.content.flatMap(({ text }) => text ?? []).join("\n") };
}
