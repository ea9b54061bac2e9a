import type { Readable } from "node:stream";
import type { MessageOptions } from "@mediabus/core/message/options";

/** What goes with a message's attachments. The caption, the chat and the tenant come back in its events. */
export interface MessageFields {
  caption?: string;
  sessionKey?: string;
  channel?: string;
  chatType?: string;
  /** The agent's own model, as `provider/model`, which auto-detection tries first. */
  activeModel?: string;
  metadata?: Record<string, unknown>;
  /** Whose message it is: any text of up to 128 characters, kept exactly. */
  tenant?: string;
  /** A tenant's second message with this key is the first: it has the same `messageId`, and makes no work. */
  idempotencyKey?: string;
  /** Settings for this message alone, which win over the config. */
  options?: MessageOptions;
}

export type Content = string | Uint8Array | Blob | Readable | ReadableStream;

/** A path, the content itself, or a `URL` for the stack to fetch. Its content decides its kind, so it needs no name. */
export type Attachment = Content | URL;

export interface Message extends MessageFields {
  attachments: readonly Attachment[];
}

export interface SentMessage {
  messageId: string;
  /** The object in the inbox that made the message: the event's `input.key`, unless this is a repeat. */
  key: string;
  versionId?: string;
}

/** An object in the inbox, where `versionId` is S3's `x-amz-version-id`. With an idempotency key, that alone decides. */
export type UploadIdentity =
  | { key: string; versionId: string | undefined; tenant?: string; idempotencyKey?: string }
  | { key?: undefined; versionId?: undefined; tenant?: string; idempotencyKey: string };

export interface PresignOptions extends Omit<MessageFields, "activeModel"> {
  filename?: string;
  /** The file's exact size. Without it, whoever holds the URL can upload up to S3's 5 GB. */
  bytes?: number;
  /** The default is 900. */
  expiresInSeconds?: number;
}

/** For `fetch(url, { method, headers, body: file })`. */
export interface PresignedUpload {
  url: string;
  method: "PUT";
  headers: Record<string, string>;
  key: string;
}
