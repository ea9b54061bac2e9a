import { Failure } from "@mediabus/core/failure";
import * as z from "zod";
import { setReadingHeaders } from "../reading-headers.ts";
import { type Exchange, json, pathPart, type Route } from "../route.ts";
import { isSeated } from "../waiting.ts";
import { acceptRecording, usableEntries } from "./accept.ts";
import { answerWith, Transcription } from "./answers.ts";
import { TranscriptionForm } from "./request.ts";
import { streamAsRead } from "./stream.ts";
import { readingOf, transcriptOf } from "./transcript.ts";

const Model = z.object({ id: z.string(), object: z.literal("model"), created: z.int(), owned_by: z.string() });

const forRecordings = {
  method: "POST",
  scope: "send",
  takes: { "multipart/form-data": TranscriptionForm.extend({ file: z.file() }) },
  gives: {
    200: { ...json(Transcription), "text/plain": z.string(), "text/vtt": z.string(), "text/event-stream": z.string() },
  },
} as const;

export const openAiRoutes: Route[] = [
  {
    ...forRecordings,
    name: "createTranscription",
    path: "/v1/audio/transcriptions",
    summary: "Transcribe a recording, as OpenAI's API does",
    handle: (exchange) => readRecording(exchange),
  },
  {
    ...forRecordings,
    name: "createTranslation",
    path: "/v1/audio/translations",
    summary: "Translate a recording into English, as OpenAI's API does",
    handle: (exchange) => readRecording(exchange, true),
  },
  {
    name: "listModels",
    method: "GET",
    path: "/v1/models",
    scope: undefined,
    summary: "List `mediabus`, which is the whole audio chain, and then each of its entries",
    gives: { 200: json(z.object({ object: z.literal("list"), data: z.array(Model) })) },
    handle: async (exchange) => exchange.http.json({ object: "list", data: await modelsOf(exchange) }),
  },
  {
    name: "getModel",
    method: "GET",
    path: "/v1/models/{id}",
    scope: undefined,
    summary: "Get one of those models, or `whisper-1` and its like, which stand for the whole chain",
    gives: { 200: json(Model) },
    async handle(exchange) {
      const id = pathPart(exchange, "id");
      const isListed = (await modelsOf(exchange)).some((model) => model.id === id);
      if (isListed || /whisper|transcribe/.test(id)) return exchange.http.json(modelNamed(id));
      throw new Failure("notFound", "There is no such model. GET /v1/models lists them.");
    },
  },
];

const modelNamed = (id: string): z.infer<typeof Model> => ({ id, object: "model", created: 0, owned_by: "mediabus" });

async function modelsOf(exchange: Exchange): Promise<z.infer<typeof Model>[]> {
  return [...new Set(["mediabus", ...(await usableEntries(exchange)).map(({ label }) => label)])].map(modelNamed);
}

async function readRecording(exchange: Exchange, translates?: true): Promise<Response> {
  await using seat = new AsyncDisposableStack();
  if (!(await isSeated(exchange, seat))) {
    throw new Failure(
      "rateLimit",
      "Too many callers are waiting for this account's Lambda quota. Try again, or raise it.",
    );
  }
  const { messageId, form } = await acceptRecording(exchange, translates);
  exchange.http.header("mediabus-message-id", messageId);
  const isStreamed = form.stream && (form.response_format === "json" || form.response_format === "text");
  const stream = isStreamed && (await streamAsRead(exchange, messageId));
  if (stream) return stream;
  const attachment = await readingOf(exchange, messageId);
  const transcript = transcriptOf(attachment);
  setReadingHeaders(exchange.http, attachment);
  return answerWith(exchange.http, transcript, form);
}
