import { Erased } from "@mediabus/core/api/erase-operation";
import { MessageSummary } from "@mediabus/core/api/message-operations";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { ListedMessages, MessageAccepted, MessageDetail } from "@mediabus/core/http/shapes";
import { isActive } from "@mediabus/core/message/message-row";
import { noSuchMessage, ownMessage } from "@mediabus/core/operations/messages";
import { mapFewAtOnce } from "@mediabus/core/storage/few-at-once";
import * as z from "zod";
import { StatusError } from "../errors.ts";
import { operationRoute } from "../operation-route.ts";
import { setReadingHeaders } from "../reading-headers.ts";
import { json, pathPart, queryOf, type Route, takePlace } from "../route.ts";
import { subtitleFormats, subtitlesOf } from "../subtitles.ts";
import { WaitQuery, waitForEnd } from "../waiting.ts";
import { acceptMessage, CallersManifest } from "./accept.ts";
import { MessageForm } from "./fields.ts";
import { detailOf, endedMessage, filesOf, listed, resultOf } from "./own-message.ts";

const SubtitlesQuery = z.strictObject({ format: z.enum(["srt", "vtt"]).default("srt") });

export const messageRoutes: Route[] = [
  {
    name: "sendMessage",
    method: "POST",
    path: "/v1/messages",
    scope: "send",
    summary: "Send files, or a manifest of URLs and uploads, as one message",
    query: WaitQuery,
    takesIdempotencyKey: true,
    takes: { "multipart/form-data": MessageForm.extend({ file: z.array(z.file()) }), ...json(CallersManifest) },
    gives: { 200: json(MediaUnderstood), 202: json(MessageAccepted) },
    async handle(exchange) {
      const { wait } = queryOf(exchange, WaitQuery);
      const accepted = await acceptMessage(exchange);
      const { messageId } = accepted;
      const result = wait > 0 ? await resultOf(exchange, await endedMessage(exchange, messageId, wait)) : undefined;
      exchange.http.header("mediabus-message-id", messageId);
      if (!result) return exchange.http.json(accepted, 202, { location: `/v1/messages/${messageId}` });
      // What the caller could get wrong was refused before the message was made.
      if ("reason" in result) throw new StatusError(503, result.reason, result.message);
      return exchange.http.json(result);
    },
  },
  operationRoute("list_messages", {
    gives: { 200: ListedMessages },
    async show(exchange, { messages, cursor }) {
      const shown = await mapFewAtOnce(messages, async ({ messageId }) => {
        const row = await exchange.backend.messages.get(messageId);
        return row && !row.erasedAt ? listed(exchange, row) : [];
      });
      return { messages: shown.flat(), cursor } satisfies ListedMessages;
    },
  }),
  operationRoute("get_message", {
    takesWait: true,
    gives: { 200: MessageDetail },
    run(exchange, input, caller, wait) {
      const read = () => exchange.backend.operations.get_message(input, caller);
      return waitForEnd(exchange, wait, { id: input.messageId, read, isActive: ({ details }) => isActive(details) });
    },
    show: async (exchange, { messageId }) =>
      detailOf(exchange, await ownMessage(messageId, exchange, exchange.backend)),
  }),
  operationRoute("plan_message"),
  {
    name: "getSubtitles",
    method: "GET",
    path: "/v1/messages/{id}/attachments/{index}/subtitles",
    scope: "read",
    summary: "Download what is said in an attachment, as subtitles",
    query: SubtitlesQuery,
    gives: {
      200: Object.fromEntries(Object.values(subtitleFormats).map(({ contentType }) => [contentType, z.string()])),
    },
    async handle(exchange) {
      const { format } = queryOf(exchange, SubtitlesQuery);
      const result = await resultOf(exchange, await ownMessage(pathPart(exchange, "id"), exchange, exchange.backend));
      const attachments = result && "attachments" in result ? result.attachments : [];
      const attachment = attachments.find(({ index }) => String(index) === pathPart(exchange, "index"));
      if (!attachment?.segments?.length) throw new Failure("notFound", "This attachment has no timed transcript.");
      setReadingHeaders(exchange.http, attachment);
      return subtitlesOf(exchange.http, attachment.segments, format);
    },
  },
  {
    name: "getPreview",
    method: "GET",
    path: "/v1/messages/{id}/attachments/{index}/preview",
    scope: "read",
    summary: "Get a picture as JPEG or a recording as MP3, for a browser. Only `serve` has it",
    gives: { 200: { "image/jpeg": z.string(), "audio/mpeg": z.string() } },
    async handle(exchange) {
      const { http, backend } = exchange;
      const row = await ownMessage(pathPart(exchange, "id"), exchange, backend);
      const file = (await filesOf(exchange, row)).files.find(
        ({ index }) => String(index) === pathPart(exchange, "index"),
      );
      const { location, kind, contentType, bytes } = file ?? {};
      if (!backend.machine || !location || !contentType || !bytes || (kind !== "image" && kind !== "audio")) {
        throw new Failure("notFound", "This attachment has no preview.");
      }
      const preview = await backend.machine.preview({ location, kind, contentType, bytes }, http.req.raw.signal);
      return http.body(preview.stream(), 200, { "content-type": preview.type });
    },
  },
  operationRoute("retry_message", {
    takesIdempotencyKey: true,
    gives: { 202: MessageSummary },
    async run(exchange, input, caller) {
      using place = takePlace(exchange, true);
      const retrying = { ...caller, beforeNewWork: place?.confirm };
      return { ...(await exchange.backend.operations.retry_message(input, retrying)), status: 202 };
    },
  }),
  {
    name: "eraseMessage",
    method: "DELETE",
    path: "/v1/messages/{id}",
    scope: "erase",
    summary: "Erase a message, with its files and results",
    gives: { 200: json(Erased) },
    async handle(exchange) {
      const { http, backend, tenant } = exchange;
      const { details } = await backend.operations.erase({ messageId: pathPart(exchange, "id") }, { tenant });
      if (details.counts.messages === 0) throw noSuchMessage();
      return http.json(details);
    },
  },
];
