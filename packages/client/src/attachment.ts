import { ReadStream } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { MediabusError } from "./error.ts";
import type { Attachment, Content } from "./message.ts";

export interface NamedContent {
  content: Content;
  filename?: string;
}

/** A file to upload, or a web URL for the server to fetch. */
export type Source = NamedContent | URL;

/** Makes sure of a path, so that a message with a wrong one sends no byte. */
export async function sourceOf(attachment: Attachment, filename?: string): Promise<Source> {
  if (attachment instanceof URL) {
    return attachment.protocol === "file:" ? sourceOf(fileURLToPath(attachment), filename) : attachment;
  }
  if (typeof attachment === "string") {
    if (/^https?:\/\//i.test(attachment)) return new URL(attachment);
    await access(attachment, constants.R_OK);
    if ((await stat(attachment)).isDirectory()) {
      throw new MediabusError("badRequest", `${attachment} is a folder. Name the files in it instead.`);
    }
  }
  return { content: attachment, filename: filename || ownNameOf(attachment) || undefined };
}

function ownNameOf(content: Content): string | undefined {
  if (content instanceof File) return content.name;
  const path = content instanceof ReadStream ? content.path : content;
  return typeof path === "string" ? basename(path) : undefined;
}
