import { randomUUID } from "node:crypto";
import { Failure } from "@mediabus/core/failure";
import { attachmentKey } from "@mediabus/core/intake/attachment-path";
import { type SendingWay, sentFilesFolder } from "@mediabus/core/intake/sent-files";
import type { Exchange } from "./route.ts";

/** Even at four bytes each, a key stays within S3's limit and a hundred of them within a manifest. */
const maxNameChars = 150;

/** It ends in the sender's name for the file, as far as that can be part of a path. */
export function newFileKey(way: SendingWay, tenant: string, filename = ""): string {
  const name = [...filename.replace(/[\p{Cc}\\/?]/gu, "_").toWellFormed()].slice(-maxNameChars).join("").trim();
  return `${sentFilesFolder(way, tenant)}${randomUUID()}/${/^\.*$/.test(name) ? "file" : name}`;
}

export interface SentFile {
  key: string;
  versionId?: string;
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
  return { key, versionId: file.location.versionId };
}

export function isWebUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}
