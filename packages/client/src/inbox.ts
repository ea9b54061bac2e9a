import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { messageIdOf } from "@mediabus/core/ids";
import { strictJson } from "@mediabus/core/text";
import { MediabusError } from "./error.ts";
import type { Attachment, Content, Message, PresignedUpload, PresignOptions, SentMessage } from "./message.ts";
import { toObjectMetadata } from "./object-metadata.ts";
import type { NamedUrl } from "./private-urls.ts";

interface Inbox {
  s3: S3Client;
  bucket: string;
  nameUrl(url: URL): Promise<NamedUrl>;
}

export async function sendMessage(inbox: Inbox, { attachments, ...fields }: Message): Promise<SentMessage> {
  const sources = await Promise.all(attachments.map(locate));
  const [only] = sources;
  const metadata = toObjectMetadata(fields);
  if (sources.length === 1 && only && !(only instanceof URL) && metadata) return put(inbox, "uploads", only, metadata);

  // The manifest goes last, since its arrival starts the work. One file at a time keeps memory flat.
  const paths: (string | null)[] = [];
  for (const source of sources)
    paths.push(source instanceof URL ? null : (await put(inbox, "attachments", source)).key);
  const urls: (NamedUrl | null)[] = [];
  for (const source of sources) urls.push(source instanceof URL ? await inbox.nameUrl(source) : null);
  const manifest = {
    Body: fields.caption,
    MediaPaths: paths,
    MediaUrls: urls.map((named) => named?.url ?? null),
    PrivateUrls: urls.some((named) => named?.key) ? urls.map((named) => named?.key ?? null) : undefined,
    SessionKey: fields.sessionKey,
    Channel: fields.channel,
    ChatType: fields.chatType,
    ActiveModel: fields.activeModel,
    Metadata: fields.metadata,
  };
  return put(inbox, "messages", new File([strictJson(manifest)], "message.json", { type: "application/json" }));
}

export async function storeAttachment(inbox: Inbox, attachment: Attachment): Promise<string> {
  const source = await locate(attachment);
  return source instanceof URL ? source.href : (await put(inbox, "attachments", source)).key;
}

export async function presignUpload({ s3, bucket }: Inbox, options: PresignOptions): Promise<PresignedUpload> {
  const { filename, bytes, expiresInSeconds = 900, ...fields } = options;
  const metadata = toObjectMetadata(fields);
  if (!metadata) {
    const limits = "2 KB of percent-encoded text, and metadata only as non-empty strings under lower-case names";
    throw new MediabusError("badRequest", `A presigned upload carries at most ${limits}. Shorten it, or use send().`);
  }
  const key = newKey("uploads", filename);
  const headers = Object.fromEntries(Object.entries(metadata).map(([name, value]) => [`x-amz-meta-${name}`, value]));
  const command = new PutObjectCommand({ Bucket: bucket, Key: key, Metadata: metadata, ContentLength: bytes });
  // As headers, the caption and the session stay out of the URL, and so out of access logs.
  const signing = { expiresIn: expiresInSeconds, unhoistableHeaders: new Set(Object.keys(headers)) };
  return { url: await getSignedUrl(s3, command, signing), method: "PUT", headers, key };
}

/** Makes sure of every path before the first byte is sent. */
async function locate(attachment: Attachment): Promise<Attachment> {
  if (attachment instanceof URL && attachment.protocol === "file:") return locate(fileURLToPath(attachment));
  if (typeof attachment !== "string") return attachment;
  if (/^https?:\/\//i.test(attachment)) return new URL(attachment);
  if ((await stat(attachment)).isDirectory()) {
    throw new MediabusError("badRequest", `${attachment} is a folder. Name the files in it instead.`);
  }
  return attachment;
}

async function put(
  { s3, bucket }: Inbox,
  folder: string,
  content: Content,
  metadata?: Record<string, string>,
): Promise<SentMessage> {
  const key = newKey(
    folder,
    typeof content === "string" ? content : content instanceof File ? content.name : undefined,
  );
  const params = {
    Bucket: bucket,
    Key: key,
    Body: typeof content === "string" ? createReadStream(content) : content,
    ContentType: (content instanceof Blob && content.type) || undefined,
    Metadata: metadata,
  };
  const { VersionId: versionId } = await new Upload({ client: s3, params }).done();
  return { messageId: messageIdOf(bucket, key, versionId), key, versionId };
}

/** Keeps enough of the name for a person to know the file again, and nothing that a URL or XML would change. */
function newKey(folder: string, filename = ""): string {
  const name = [...basename(filename).replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")].slice(-100).join("");
  return `${folder}/${randomUUID()}/${/^\.*$/.test(name) ? "attachment" : name}`;
}
