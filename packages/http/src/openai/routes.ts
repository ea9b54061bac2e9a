import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import * as z from "zod";
import { StatusError } from "../errors.ts";
import { receiveForm } from "../form.ts";
import { pathOf } from "../inbox-keys.ts";
import { endedMessage, resultOf } from "../messages/own-message.ts";
import { setReadingHeaders } from "../reading-headers.ts";
import { type Exchange, json, type Route } from "../route.ts";
import { Sending } from "../sending.ts";
import { answerWith, Transcription } from "./answers.ts";
import { audioOptionsOf, parseTranscriptionForm, referenceTo, TranscriptionForm } from "./request.ts";
import { transcriptOf } from "./transcript.ts";

const Model = z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() });

export const openAiRoutes: Route[] = [
  {
    name: "createTranscription",
    method: "POST",
    path: "/v1/audio/transcriptions",
    scope: "send",
    summary: "Transcribe a recording, as OpenAI's API does",
    takes: { "multipart/form-data": TranscriptionForm.extend({ file: z.file() }) },
    gives: {
      200: {
        ...json(Transcription),
        "text/plain": z.string(),
        "text/vtt": z.string(),
        "text/event-stream": z.string(),
      },
    },
    async handle(exchange) {
      const { messageId, form } = await acceptRecording(exchange);
      exchange.http.header("mediabus-message-id", messageId);
      const attachment = await readingOf(exchange, messageId);
      const transcript = transcriptOf(attachment);
      setReadingHeaders(exchange.http, attachment);
      return answerWith(exchange.http, transcript, form);
    },
  },
  {
    name: "listModels",
    method: "GET",
    path: "/v1/models",
    scope: undefined,
    summary: "List `mediabus`, which is the whole audio chain, and then each of its entries",
    gives: { 200: json(z.object({ object: z.literal("list"), data: z.array(Model) })) },
    async handle(exchange) {
      const ids = new Set(["mediabus", ...(await usableEntries(exchange)).map(({ label }) => label)]);
      const data = [...ids].map((id) => ({ id, object: "model", created: 0, owned_by: "mediabus" }));
      return exchange.http.json({ object: "list", data });
    },
  },
];

async function usableEntries({ backend }: Exchange): Promise<Entry[]> {
  const chain = resolveChain(backend.config, "audio", await backend.environment());
  return chain.filter((entry) => entry.type === "cli" || !entry.unusable);
}

async function acceptRecording(exchange: Exchange): Promise<{ messageId: string; form: TranscriptionForm }> {
  const { inbox, classify } = exchange.backend;
  await using sending = new Sending(exchange);
  const { fields, files } = await receiveForm(exchange, sending, 1);
  const form = parseTranscriptionForm(fields);
  const [sent] = files;
  const file = sent && (await inbox.open(sent.key, sent.versionId));
  if (!file) throw new Failure("badRequest", 'The form has no "file". With curl, add -F file=@note.oga.');
  if (file.bytes === 0) throw new Failure("tooSmall", "The file is empty.");
  const { kind, contentType } = await classify(file);
  if (kind !== "audio" && kind !== "video") {
    const advice = kind ? "POST /v1/messages reads pictures and documents." : "Send a recording or a video.";
    throw new Failure("unsupported", `The file holds no sound: its content is ${contentType}. ${advice}`);
  }
  const named = (await usableEntries(exchange)).find(({ label }) => label === form.model);
  const { messageId } = await sending.send({
    context: { metadata: {} },
    attachments: [{ path: pathOf(sent), filename: sent.filename }],
    options: { audio: audioOptionsOf(form) },
    speechOnly: { model: named && referenceTo(named) },
  });
  return { messageId, form };
}

async function readingOf(exchange: Exchange, messageId: string): Promise<AttachmentResult> {
  const result = await resultOf(exchange, await endedMessage(exchange, messageId, Infinity));
  if (result && "reason" in result) throw new StatusError(503, result.reason, result.message);
  const [attachment] = result?.attachments ?? [];
  if (attachment) return attachment;
  // Sending it again would only start the same work again.
  exchange.http.header("x-should-retry", "false");
  throw new StatusError(504, "timeout", `The transcript is not ready yet. GET /v1/messages/${messageId} will have it.`);
}
