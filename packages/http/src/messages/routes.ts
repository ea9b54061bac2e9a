import { Erased } from "@mediabus/core/api/erase-operation";
import { type MessageList, MessageSummary } from "@mediabus/core/api/message-operations";
import { MediaUnderstood } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { ListedMessages, MessageAccepted, MessageDetail } from "@mediabus/core/http/shapes";
import { mapFewAtOnce } from "@mediabus/core/storage/few-at-once";
import * as z from "zod";
import { Refusal } from "../errors.ts";
import { ListQuery, WaitQuery } from "../queries.ts";
import { setReadingHeaders } from "../reading-headers.ts";
import { idempotencyKeyOf, json, operate, pathPart, type Route, route } from "../route.ts";
import { subtitleFormats, subtitlesOf } from "../subtitles.ts";
import { acceptMessage, CallersManifest, MessageForm } from "./accept.ts";
import { detailOf, endedMessage, listed, ownMessage, resultOf } from "./own-message.ts";

export const messageRoutes: Route[] = [
  route({
    name: "sendMessage",
    method: "POST",
    path: "/v1/messages",
    summary: "Send files, or a manifest of URLs and uploads, as one message",
    query: WaitQuery,
    takesIdempotencyKey: true,
    takes: { "multipart/form-data": MessageForm.extend({ file: z.array(z.file()) }), ...json(CallersManifest) },
    gives: { 200: json(MediaUnderstood), 202: json(MessageAccepted) },
    async handle(call, { wait }) {
      const messageId = await acceptMessage(call);
      const result = wait > 0 ? await resultOf(call, await endedMessage(call, messageId, wait)) : undefined;
      call.http.header("mediabus-message-id", messageId);
      if (!result) return call.http.json({ messageId }, 202, { location: `/v1/messages/${messageId}` });
      // What the caller could get wrong was refused before the message was made.
      if ("reason" in result) throw new Refusal(503, result.reason, result.message);
      return call.http.json(result);
    },
  }),
  route({
    name: "listMessages",
    method: "GET",
    path: "/v1/messages",
    summary: "List messages, newest first",
    query: ListQuery,
    gives: { 200: json(ListedMessages) },
    async handle(call, query) {
      const page = await operate<MessageList>(call, "list_messages", { ...query, tenant: call.tenant });
      const messages = await mapFewAtOnce(page.messages, async ({ messageId }) => {
        const row = await call.backend.messages.get(messageId);
        return row && !row.erasedAt ? listed(call, row) : [];
      });
      return call.http.json({ messages: messages.flat(), cursor: page.cursor } satisfies ListedMessages);
    },
  }),
  route({
    name: "getMessage",
    method: "GET",
    path: "/v1/messages/{id}",
    summary: "Read a message's state, and its result once it has one",
    query: WaitQuery,
    gives: { 200: json(MessageDetail) },
    handle: async (call, { wait }) =>
      call.http.json(await detailOf(call, await endedMessage(call, pathPart(call, "id"), wait))),
  }),
  route({
    name: "getSubtitles",
    method: "GET",
    path: "/v1/messages/{id}/attachments/{index}/subtitles",
    summary: "Download what is said in an attachment, as subtitles",
    query: z.strictObject({ format: z.enum(["srt", "vtt"]).default("srt") }),
    gives: {
      200: Object.fromEntries(Object.values(subtitleFormats).map(({ contentType }) => [contentType, z.string()])),
    },
    async handle(call, { format }) {
      const result = await resultOf(call, await ownMessage(call, pathPart(call, "id")));
      const attachments = result && "attachments" in result ? result.attachments : [];
      const attachment = attachments.find(({ index }) => String(index) === pathPart(call, "index"));
      if (!attachment?.segments?.length) throw new Failure("notFound", "This attachment has no timed transcript.");
      setReadingHeaders(call.http, attachment);
      return subtitlesOf(call.http, attachment.segments, format);
    },
  }),
  route({
    name: "retryMessage",
    method: "POST",
    path: "/v1/messages/{id}/retry",
    summary: "Run a message again; of an incomplete result, only what is missing",
    takesIdempotencyKey: true,
    gives: { 202: json(MessageSummary) },
    async handle(call) {
      const { messageId } = await ownMessage(call, pathPart(call, "id"));
      using _place = call.takePlace();
      const requestId = idempotencyKeyOf(call);
      return call.http.json(await operate<MessageSummary>(call, "retry_message", { messageId }, { requestId }), 202);
    },
  }),
  route({
    name: "eraseMessage",
    method: "DELETE",
    path: "/v1/messages/{id}",
    summary: "Erase a message, with its files and results",
    gives: { 200: json(Erased) },
    async handle(call) {
      const { messageId } = await ownMessage(call, pathPart(call, "id"), true);
      return call.http.json(await operate<Erased>(call, "erase", { messageId }));
    },
  }),
];
