import { randomUUID } from "node:crypto";
import { Failure } from "@mediabus/core/failure";
import { stableId } from "@mediabus/core/ids";
import { attachmentKey } from "@mediabus/core/intake/attachment-path";
import { asFilename } from "@mediabus/core/intake/filename";
import { sentFilesFolder } from "@mediabus/core/intake/sent-files";
import { percentDecode } from "@mediabus/core/parsing/header-text";
import type { Exchange } from "./route.ts";

export interface SentFile {
  key: string;
  versionId?: string;
  filename?: string;
}

/** It ends in the sender's name for the file, with what a path cannot hold percent-encoded. */
export function newFileKey(folder: string, filename: string | undefined): string {
  const name = asFilename(filename) ?? "file";
  const encoded = name.replace(/[%\\/?]|^\.(?=\.?$)/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return `${folder}${randomUUID()}/${encoded}`;
}

export function pathOf({ key, versionId }: SentFile): string {
  return versionId ? `${key}?versionId=${versionId}` : key;
}

/** The one kind of path that a caller may name: an upload of their own, which must have arrived. */
export async function ownUpload({ backend: { inbox }, tenant }: Exchange, uri: string): Promise<SentFile> {
  const folder = sentFilesFolder("uploads", tenant);
  if (!uri.startsWith(inbox.uriOf(folder))) {
    throw new Failure(
      "badRequest",
      "A file must be an http or https URL, or the `uri` that POST /v1/uploads gave you.",
    );
  }
  const key = attachmentKey(folder + uri.slice(inbox.uriOf(folder).length), inbox.bucket);
  const file = await inbox.open(key);
  if (!file) throw new Failure("badRequest", "This upload has not arrived. PUT the file to its `url` first.");
  return { key, versionId: file.location.versionId, filename: percentDecode(key.slice(key.lastIndexOf("/") + 1)) };
}

/** A private URL is erased once it is fetched, so its key ends in a hash by which a repeat can still be compared. */
export function newUrlKey(url: string, idempotencyKey: string | undefined): string {
  return `urls/${randomUUID()}${idempotencyKey ? `_${stableId(idempotencyKey, url)}` : ""}`;
}

/** With no hash, which would give a weak password away. */
export function newPasswordKey(): string {
  return `urls/${randomUUID()}`;
}

/** Of two keys of private URLs. One that has no hash could be any. */
export function isSameUrl(first: string | undefined, repeat: string | undefined): boolean {
  if (!first || !repeat) return first === repeat;
  return !first.includes("_") || first.split("_")[1] === repeat.split("_")[1];
}

export function isWebUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}
