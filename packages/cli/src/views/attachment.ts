import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { AttachmentResult } from "@mediabus/core/events/message-events";
import { bold, dim, type Line } from "../terminal/view.ts";
import { formatBytes, formatSeconds } from "./units.ts";

type Described = Pick<AttachmentResult, "uri" | "filename" | "contentType" | "bytes" | "durationSeconds" | "language">;

/** `note.oga  audio/ogg, 27 kB, 3.2 s, en` */
export function attachmentHeading(attachment: Described): Line {
  const { contentType, bytes, durationSeconds, language } = attachment;
  const size = bytes === undefined ? undefined : formatBytes(bytes);
  const facts = [contentType, size, durationSeconds && formatSeconds(durationSeconds), language];
  return [bold(fileNameOf(attachment)), "  ", dim(facts.filter(Boolean).join(", "))];
}

export function fileNameOf({ filename, uri }: Described): string {
  return filename ?? basename(uri.startsWith("file:") ? fileURLToPath(uri) : uri);
}

/** What the warnings add to the body, which has each loss already. */
export function adviceOn({ warnings = [], losses = [] }: AttachmentResult): string[] {
  const added = warnings.map((warning) => {
    const said = losses.find(({ message }) => warning.startsWith(message));
    return warning.slice(said?.message.length).trim();
  });
  return [...new Set(added)].filter(Boolean);
}

export function because({ reason, message }: { reason?: string; message?: string } = {}): string {
  return [reason, message].filter(Boolean).join(": ");
}
