import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { PutObjectCommand, type S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { messageIdOf } from "@mediabus/core/ids";
import { type Manifest, manifestOf, parseManifest, writeManifest } from "@mediabus/core/intake/manifest";
import { withPrivatePassword } from "@mediabus/core/intake/private-password";
import { writeUploadMetadata } from "@mediabus/core/intake/upload-metadata";
import { redactUrl } from "@mediabus/core/text";
import type { NamedContent, Source } from "../attachment.ts";
import { idOfUpload, type MessageFields, type SentMessage } from "../message.ts";

type ManifestEntry = Manifest["attachments"][number];

export interface Inbox {
  s3: S3Client;
  bucket: string;
}

export async function sendMessage(inbox: Inbox, sources: Source[], fields: MessageFields): Promise<SentMessage> {
  const withKeyedId = (sent: SentMessage) => ({ ...sent, messageId: idOfUpload(inbox.bucket, { ...fields, ...sent }) });
  const said = await withPrivatePassword(manifestOf(fields), (password) => putSecret(inbox, password));
  const [only, ...others] = sources;
  if (only && !(only instanceof URL) && others.length === 0) {
    const metadata = writeUploadMetadata(said, nameBesideKey(only.filename));
    if (metadata) return withKeyedId(await put(inbox, "uploads", only, metadata));
  }

  // The manifest goes last, since its arrival starts the work. One file at a time keeps memory flat.
  const entries: ManifestEntry[] = [];
  for (const source of sources) {
    entries.push(await (source instanceof URL ? nameUrl(inbox, source) : nameFile(inbox, source)));
  }
  const manifest = writeManifest({ ...said, attachments: entries });
  const content = new Blob([Buffer.from(manifest)], { type: "application/json" });
  const sent = await put(inbox, "messages", { content, filename: "message.json" });
  // A manifest that the stack rejects does not use its key up, so the rejection has the object's own id.
  return fields.idempotencyKey && isReadable(manifest) ? withKeyedId(sent) : sent;
}

/** With its version, which ingest would otherwise have to work out. */
async function nameFile(inbox: Inbox, file: NamedContent): Promise<ManifestEntry> {
  const { key, versionId } = await put(inbox, "attachments", file);
  return { path: versionId ? `${key}?versionId=${versionId}` : key, filename: file.filename };
}

/** Keeps a URL's password, query and bot token out of the manifest, which lasts as long as the message. */
async function nameUrl(inbox: Inbox, { href, host }: URL): Promise<ManifestEntry> {
  const url = redactUrl(href);
  return url === href || !host ? { url: href } : { url, privateUrl: await putSecret(inbox, href) };
}

/** Gives the key of an object that the stack erases once it has used it. */
export async function putSecret({ s3, bucket }: Inbox, secret: string): Promise<string> {
  const key = `urls/${randomUUID()}`;
  await s3.send(new PutObjectCommand({ Bucket: bucket, Key: key, Body: secret, ContentType: "text/plain" }));
  return key;
}

function isReadable(manifest: Uint8Array): boolean {
  try {
    return Boolean(parseManifest(manifest));
  } catch {
    return false;
  }
}

export async function put(
  { s3, bucket }: Inbox,
  folder: string,
  { content, filename }: NamedContent,
  metadata?: Record<string, string>,
): Promise<SentMessage> {
  const key = newKey(folder, filename);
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

export function newKey(folder: string, filename?: string): string {
  return `${folder}/${randomUUID()}/${nameInKey(filename)}`;
}

/** A name that its key keeps as it is takes none of the 2 KB of metadata. */
export function nameBesideKey(filename: string | undefined): string | undefined {
  return nameInKey(filename) === filename ? undefined : filename;
}

/** Keeps enough of the name for a person to know the file again, and nothing that a URL or XML would change. */
function nameInKey(filename = ""): string {
  const name = [...basename(filename).replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")].slice(-100).join("");
  return /^\.*$/.test(name) ? "attachment" : name;
}
