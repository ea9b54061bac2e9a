import type { Readable } from "node:stream";

/** What goes with a message's attachments. All but `activeModel` come back in its events. */
export interface MessageFields {
  caption?: string;
  sessionKey?: string;
  channel?: string;
  chatType?: string;
  /** The agent's own model, as `provider/model`, which auto-detection tries first. */
  activeModel?: string;
  metadata?: Record<string, unknown>;
}

export type Content = string | Uint8Array | Blob | Readable | ReadableStream;

/** A path, the content itself, or a `URL` for the stack to fetch. Its content decides its kind, so it needs no name. */
export type Attachment = Content | URL;

export interface Message extends MessageFields {
  attachments: readonly Attachment[];
}

export interface SentMessage {
  messageId: string;
  /** The object in the inbox that made the message: the event's `input.key`. */
  key: string;
  versionId?: string;
}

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
