import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { getSignedUrl } from "@aws-sdk/s3-request-presigner";
import { keyedMessageIdOf, messageIdOf } from "@mediabus/core/ids";
import { strictJson } from "@mediabus/core/text";
import { MediabusError } from "./error.ts";
import { type HasFeature, requireTenants } from "./features.ts";
import type {
  Attachment,
  Content,
  Message,
  PresignedUpload,
  PresignOptions,
  SentMessage,
  UploadIdentity,
} from "./message.ts";
import { toObjectMetadata } from "./object-metadata.ts";
import type { NamedUrl } from "./private-urls.ts";
import { readSenderFields, type SenderFields } from "./sender-fields.ts";

interface Inbox {
  s3: S3Client;
  bucket: string;
  hasFeature: HasFeature;
  nameUrl(url: URL): Promise<NamedUrl>;
}

export async function sendMessage(inbox: Inbox, { attachments, ...given }: Message): Promise<SentMessage> {
  const sources = await Promise.all(attachments.map(locate));
  const fields = await withSenderFields(inbox, given);
  const [only] = sources;
  const metadata = toObjectMetadata(fields);
  if (sources.length === 1 && only && !(only instanceof URL) && metadata) {
    const sent = await put(inbox, "uploads", only, metadata);
    return { ...sent, messageId: idOfUpload(inbox.bucket, { ...fields, ...sent }) };
  }

  // The manifest goes last, since its arrival starts the work. One file at a time keeps memory flat.
  const paths: (string | null)[] = [];
  for (const source of sources)
    paths.push(source instanceof URL ? null : (await put(inbox, "attachments", source)).key);
  const urls: (NamedUrl | null)[] = [];
  for (const source of sources) urls.push(source instanceof URL ? await inbox.nameUrl(source) : null);
  const manifest = strictJson({
    Body: fields.caption,
    MediaPaths: paths,
    MediaUrls: urls.map((named) => named?.url ?? null),
    PrivateUrls: urls.some((named) => named?.key) ? urls.map((named) => named?.key ?? null) : undefined,
    SessionKey: fields.sessionKey,
    Channel: fields.channel,
    ChatType: fields.chatType,
    ActiveModel: fields.activeModel,
    Metadata: fields.metadata,
    Tenant: fields.tenant,
    IdempotencyKey: fields.idempotencyKey,
    Options: fields.options,
  });
  const sent = await put(inbox, "messages", new File([manifest], "message.json", { type: "application/json" }));
  // A manifest that the stack rejects does not use its key up, so the rejection has the object's own id.
  if (!fields.idempotencyKey || !(await isReadable(manifest))) return sent;
  return { ...sent, messageId: idOfUpload(inbox.bucket, { ...fields, ...sent }) };
}

export function idOfUpload(bucket: string, upload: UploadIdentity): string {
  const { tenant, idempotencyKey } = readSenderFields(upload);
  if (idempotencyKey) return keyedMessageIdOf(bucket, { ...upload, tenant }, idempotencyKey);
  return messageIdOf(bucket, upload.key ?? "", upload.versionId);
}

export async function storeAttachment(inbox: Inbox, attachment: Attachment): Promise<string> {
  const source = await locate(attachment);
  return source instanceof URL ? source.href : (await put(inbox, "attachments", source)).key;
}

export async function presignUpload(inbox: Inbox, options: PresignOptions): Promise<PresignedUpload> {
  const { s3, bucket } = inbox;
  const { filename, bytes, expiresInSeconds = 900, ...fields } = await withSenderFields(inbox, options);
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

async function withSenderFields<Fields extends SenderFields>({ hasFeature }: Inbox, fields: Fields): Promise<Fields> {
  const read = readSenderFields(fields);
  if (Object.values(read).some(Boolean)) await requireTenants(hasFeature);
  return { ...fields, ...read };
}

async function isReadable(manifest: string): Promise<boolean> {
  const { parseManifest } = await import("@mediabus/core/intake/manifest");
  try {
    return Boolean(parseManifest(Buffer.from(manifest)));
  } catch {
    return false;
  }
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
