import * as z from "zod";
import { MessageSummary } from "../api/message-operations.ts";
import { Input, InputRejected, MediaUnderstood } from "../events/message-events.ts";
import { Track } from "../events/music-task.ts";
import { MusicGenerated, TaskDetail } from "../music/answers.ts";

// What the HTTP API answers, where that is not an operation's `details` or an event's detail.

export const HttpError = z.object({
  error: z.object({
    message: z.string(),
    type: z.string(),
    code: z.string().describe("Our reason, such as `unsupported`. An open set."),
    param: z.null(),
  }),
});
export type HttpError = z.infer<typeof HttpError>;

export const ServiceFacts = z.object({
  tenant: z.string().describe("Whose messages the caller sends and sees."),
  scopes: z.array(z.string()).optional().describe("What the caller's key may do. Unset for all."),
  hasEventStream: z.boolean().optional(),
  inboxBucket: z.string().describe("Messages' ids are made from it."),
  maxRequestBytes: z.number().describe("Of one request's body. A larger file needs an upload of its own."),
  maxUploadBytes: z.number(),
});
export type ServiceFacts = z.infer<typeof ServiceFacts>;

export const MessageAccepted = z.object({ messageId: z.string(), input: Input });
export type MessageAccepted = z.infer<typeof MessageAccepted>;

const link = z.string().describe("Needs no key, and works for an hour.");

export const ListedMessage = MessageSummary.extend({
  caption: z.string().optional().describe("In a list, only its start."),
  filenames: z.array(z.string()).describe("One for each attachment. There are none while the message is queued."),
});
export type ListedMessage = z.infer<typeof ListedMessage>;

export const ListedMessages = z.object({ messages: z.array(ListedMessage), cursor: z.string().optional() });
export type ListedMessages = z.infer<typeof ListedMessages>;

export const MessageDetail = ListedMessage.extend({
  result: z.union([MediaUnderstood, InputRejected]).optional().describe("Once the message has ended."),
  files: z.array(z.object({ index: z.number(), filename: z.string(), url: link })).describe("The attachments as sent."),
});
export type MessageDetail = z.infer<typeof MessageDetail>;

export const PresignedUpload = z.object({
  uri: z.string().describe("Name it in a manifest's `MediaPaths`, or as a reference image."),
  key: z.string().describe("With the PUT's `x-amz-version-id`, it gives the id of a message that the upload makes."),
  url: z.string().describe("Needs no key, and works once."),
  method: z.literal("PUT"),
  headers: z.record(z.string(), z.string()).describe("To send with the file."),
  expiresAt: z.string(),
});
export type PresignedUpload = z.infer<typeof PresignedUpload>;

export const NextEvent = z.object({
  delivery: z
    .object({ id: z.string(), count: z.int().describe("1 the first time."), event: z.record(z.string(), z.unknown()) })
    .optional(),
});
export type NextEvent = z.infer<typeof NextEvent>;

export const DownloadLink = z.object({ url: z.string().describe("Needs no key.") });
export type DownloadLink = z.infer<typeof DownloadLink>;

export const LinkedTask = MusicGenerated.extend({
  request: TaskDetail.shape.request,
  tracks: z.array(Track.extend({ url: link })),
});
export type LinkedTask = z.infer<typeof LinkedTask>;
