import type { MessageSummary } from "@mediabus/core/api/message-operations";
import type { Kind } from "@mediabus/core/kind";
import type { Following } from "../hooks/use-loaded.ts";
import type { Status, Tone } from "../parts/badge.tsx";

/** One part of a status line, such as `image 2/3 ok (picture)`. */
const part = /(?:: | · )(image|audio|video|document|file) (\d+\/\d+ )?(ok|partial|skipped|failed) \(/g;

export function isAtWork({ state }: { state: string }): boolean {
  return state === "queued" || state === "running";
}

export function statusesOf({ state, statusLine = "" }: MessageSummary): (Status & { kind?: Kind })[] {
  if (state === "queued") return [{ tone: "busy", label: "queued" }];
  if (state === "running") return [{ tone: "busy", label: "reading" }];
  if (state === "rejected") return [{ tone: "failed", label: "rejected" }];
  const statuses = [...statusLine.matchAll(part)].map(([, kind, share = "", outcome]) => ({
    kind: kind === "file" ? undefined : (kind as Kind),
    tone: share ? "partial" : (outcome as Tone),
    label: `${kind} ${share}${outcome}`,
  }));
  if (statuses.length === 0) return [{ tone: "skipped", label: "no files" }];
  // The chosen files of a kind and the rest of it may have ended alike.
  return [...new Map(statuses.map((status) => [status.label, status])).values()];
}

export function titleOf({ filenames, caption }: { filenames: string[]; caption?: string }): string {
  const [first, ...others] = filenames;
  if (!first) return caption?.slice(0, 80) || "Message";
  return others.length > 0 ? `${first} and ${others.length} more` : first;
}

export function untilEnded(id: string): Omit<Following<{ state: string }>, "known"> {
  return { id, pollSeconds: (work) => (isAtWork(work) ? 2 : undefined) };
}
