import { sourceOf } from "./attachment.ts";
import { MediabusError } from "./error.ts";
import {
  type Attachment,
  idOfUpload,
  type Message,
  type MessageFields,
  type PresignedUpload,
  type PresignOptions,
  type SentMessage,
  type UploadIdentity,
} from "./message.ts";
import { refuseSlips, refuseUnknown } from "./option-names.ts";
import { readSenderFields } from "./sender-fields.ts";
import type { Transport } from "./transport.ts";

export interface FileCalls {
  /** Sends one file as a message. `filename` stands in for the file's own name. */
  upload(attachment: Attachment, fields?: MessageFields & { filename?: string }): Promise<SentMessage>;
  /** Sends a message with any number of attachments. */
  send(message: Message): Promise<SentMessage>;
  /** Lets a browser send one file as a message, once, straight to the inbox. */
  presignUpload(options: PresignOptions): Promise<PresignedUpload>;
  /** The id of a message that was uploaded some other way. */
  messageIdOf(upload: UploadIdentity): string;
  /** Stores a file and starts nothing. What it gives can be named as the `image` of a music request. */
  storeAttachment(attachment: Attachment): Promise<string>;
  /** The bytes at a result's URI, such as a track or subtitles. */
  read(uri: string): Promise<Uint8Array>;
  /** The same as they come, for a file too large to hold. */
  readStream(uri: string): Promise<ReadableStream<Uint8Array>>;
  /** A URL for such a URI, for a browser or a chat platform to fetch. By default it lasts 900 s. */
  presignDownload(uri: string, options?: { expiresInSeconds?: number }): Promise<string>;
}

const senderNames = { sessionKey: 1, tenant: 1, idempotencyKey: 1 };
const contextNames = { caption: 1, ...senderNames, channel: 1, chatType: 1, metadata: 1, options: 1 };
const fieldNames = { ...contextNames, activeModel: 1, speechOnly: 1 };

/** The longest that S3 honours a signature. */
const maxExpirySeconds = 7 * 86_400;
const maxUploadBytes = 2 * 1024 ** 3;

export function fileCalls({ files, inbox }: Transport): FileCalls {
  /** Refuses, before a byte is sent, what the server would. */
  function withSender<Fields extends MessageFields>(fields: Fields): Fields {
    const sender = readSenderFields(fields);
    if (inbox.tenant && sender.tenant && sender.tenant !== inbox.tenant) {
      const problem = `Over a URL the key decides the tenant, which here is ${JSON.stringify(inbox.tenant)}.`;
      throw new MediabusError("auth", `${problem} Leave tenant out, or connect with that tenant's key.`);
    }
    return { ...fields, ...sender };
  }

  return {
    async upload(attachment, given) {
      refuseUnknown("upload()", given, { ...fieldNames, filename: 1 });
      const { filename, ...fields } = withSender(given ?? {});
      return files.send([await sourceOf(attachment, filename)], fields);
    },
    async send(message) {
      refuseUnknown("send()", message, { attachments: 1, ...fieldNames });
      const { attachments, ...fields } = withSender(message);
      return files.send(await Promise.all(attachments.map((attachment) => sourceOf(attachment))), fields);
    },
    async presignUpload(upload) {
      refuseUnknown("presignUpload()", upload, { ...contextNames, filename: 1, bytes: 1, expiresInSeconds: 1 });
      requireCount("bytes, the file's size,", upload?.bytes, maxUploadBytes);
      return files.presignUpload(withSender({ ...upload, expiresInSeconds: expiryOf(upload) }));
    },
    messageIdOf(upload) {
      refuseSlips("messageIdOf()", upload, { key: 1, versionId: 1, ...senderNames });
      return idOfUpload(inbox.bucket, { ...withSender(upload), ...(inbox.tenant && { tenant: inbox.tenant }) });
    },
    async storeAttachment(attachment) {
      const source = await sourceOf(attachment);
      return source instanceof URL ? source.href : files.store(source);
    },
    read: async (uri) => new Uint8Array(await files.open(uri, (file) => file.arrayBuffer())),
    readStream: (uri) => files.open(uri, async ({ body }) => body ?? new Blob([]).stream()),
    async presignDownload(uri, options) {
      refuseUnknown("presignDownload()", options, { expiresInSeconds: 1 });
      return files.presignDownload(uri, expiryOf(options ?? {}));
    },
  };
}

function expiryOf({ expiresInSeconds = 900 }): number {
  return requireCount("expiresInSeconds", expiresInSeconds, maxExpirySeconds);
}

function requireCount(name: string, count: number, most: number): number {
  if (Number.isInteger(count) && count >= 1 && count <= most) return count;
  throw new MediabusError("badRequest", `${name} must be a whole number from 1 to ${most}.`);
}
