import type { Reading } from "@mediabus/core/reading";
import { withUsage } from "@mediabus/core/usage/billed";
import * as z from "zod";
import { type Adapters, headersOf, type ReadRequest } from "../../adapter.ts";
import { extra, refused, transcriptionPrompt } from "../../answers.ts";
import { Base64File, jsonBody } from "../../http/body.ts";
import { parseReply, type Reply } from "../../http/reply.ts";
import { joinPieces } from "../../segments.ts";
import { generateContentUrl } from "./api.ts";
import { withStoredFile } from "./files.ts";
import { finishFault } from "./finish-reasons.ts";
import { usageOf } from "./usage.ts";

/** A request holds 20 MB, counted after base64. */
const maxInlineBytes = 14_000_000;
const maxStoredBytes = 2_000_000_000;

/** Where Gemini's name for a type is not the registered one. */
const spellings: Record<string, string> = {
  "audio/mpeg": "audio/mp3",
  "audio/mp4": "audio/m4a",
  "video/quicktime": "video/mov",
  "video/x-msvideo": "video/avi",
  "video/x-ms-wmv": "video/wmv",
};
const audioTypes = ["ogg", "mpeg", "mp4", "wav", "flac", "webm", "aac", "aiff"].map((type) => `audio/${type}`);
const videoTypes = ["mp4", "quicktime", "webm", "mpeg", "3gpp", "x-msvideo", "x-flv", "x-ms-wmv"].map(
  (type) => `video/${type}`,
);

export const adapters: Adapters = {
  image: { accepts: { types: ["image/jpeg", "image/png"], maxBytes: maxInlineBytes, maxEdge: 3072 }, read },
  audio: {
    accepts: { types: audioTypes, maxBytes: maxStoredBytes },
    read: async (call) => ({
      ...(await read({ ...call, prompt: transcriptionPrompt(call) })),
      isFromGeneralModel: !call.model.includes("transcribe"),
    }),
  },
  video: { accepts: { types: videoTypes, maxBytes: maxStoredBytes }, read },
};

async function read(call: ReadRequest): Promise<Reading> {
  const { file, http, signal } = call;
  const headers = headersOf(call, "x-goog-api-key", "");
  const mimeType = spellings[file.contentType] ?? file.contentType;
  // Left to itself, it keeps the request in the project's logs.
  const { store = false, ...generationConfig } = call.options;
  const ask = async (media: object): Promise<Reading> => {
    const body = jsonBody({
      contents: [{ role: "user", parts: [media, { text: call.prompt }] }],
      store,
      ...(Object.keys(generationConfig).length > 0 && { generationConfig }),
    });
    const reply = await http.send({ url: generateContentUrl(call.baseUrl, call.model), headers, body, signal });
    return withUsage(usageOf(reply), () => readingOf(reply));
  };
  if (file.bytes <= maxInlineBytes) return ask({ inlineData: { mimeType, data: new Base64File(file) } });
  return withStoredFile({ ...call, headers }, { ...file, contentType: mimeType }, (fileUri) =>
    ask({ fileData: { mimeType, fileUri } }),
  );
}

const Part = z.object({
  text: extra(z.string()),
  thought: extra(z.boolean()),
  audioTranscription: extra(z.object({ text: z.string() })),
});
const Candidate = z.object({ content: extra(z.object({ parts: z.array(Part) })), finishReason: extra(z.string()) });
const Answer = z.object({
  candidates: z.array(Candidate).default([]),
  promptFeedback: extra(z.object({ blockReason: z.string() })),
});

function readingOf(reply: Reply): Reading {
  const { candidates, promptFeedback } = parseReply(Answer, reply);
  const { content, finishReason } = candidates[0] ?? {};
  if (promptFeedback) throw refused(promptFeedback.blockReason);
  const fault = finishFault(finishReason);
  if (fault) throw fault;
  const parts = content?.parts.filter((part) => !part.thought) ?? [];
  return { text: joinPieces(parts.map((part) => part.text || part.audioTranscription?.text || "")) };
}
