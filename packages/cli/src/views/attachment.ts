import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { bold, dim, type Line } from "../terminal/view.ts";
import { formatBytes, formatSeconds } from "./units.ts";

interface Described {
  uri: string;
  contentType?: string;
  bytes?: number;
  durationSeconds?: number;
  language?: string;
}

/** `note.oga  audio/ogg, 27 kB, 3.2 s, en` */
export function attachmentHeading({ uri, contentType, bytes, durationSeconds, language }: Described): Line {
  const size = bytes === undefined ? undefined : formatBytes(bytes);
  const facts = [contentType, size, durationSeconds && formatSeconds(durationSeconds), language];
  return [bold(fileNameOf(uri)), "  ", dim(facts.filter(Boolean).join(", "))];
}

export function fileNameOf(uri: string): string {
  return basename(uri.startsWith("file:") ? fileURLToPath(uri) : uri);
}

export function because({ reason, message }: { reason?: string; message?: string } = {}): string {
  return [reason, message].filter(Boolean).join(": ");
}
