import type { Readable } from "node:stream";
import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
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
  /** A session's second message with this key is the first: it has the same `messageId`, and makes no work. */
  idempotencyKey?: string;
  /** Settings for this message alone, which win over the config. */
  options?: MessageOptions;
  /** Reads a video for its sound alone, and gives up soon on a chain that is down. */
  speechOnly?: boolean;
}

export type Content = string | Uint8Array | Blob | Readable | ReadableStream;

/** A path, the content itself, or a `URL` for the server to fetch. Its content decides its kind, so it needs no name. */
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

/** An object in the inbox, with its `x-amz-version-id`. An idempotency key, with its tenant and session, wins over it. */
export type UploadIdentity = Pick<MessageFields, "tenant" | "sessionKey"> &
  (
    | { key: string; versionId: string | undefined; idempotencyKey?: string }
    | { key?: undefined; versionId?: undefined; idempotencyKey: string }
  );

export function idOfUpload(bucket: string, upload: UploadIdentity): string {
  const { key = "", versionId, tenant, sessionKey, idempotencyKey } = upload;
  if (!idempotencyKey) return messageIdOf(bucket, key, versionId);
  return keyedMessageIdOf(bucket, { tenant, sessionKey }, idempotencyKey);
}

export interface PresignOptions extends Omit<MessageFields, "activeModel" | "speechOnly"> {
  filename?: string;
  /** The file's exact size, which is all that S3 can bind a URL to. */
  bytes: number;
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
