import type { MessageOutcome } from "../api/message-operations.ts";
import type { AttachmentResult } from "../events/message-events.ts";

/** The worst that any attachment has come to. A rejected message has none. */
export function messageOutcome(attachments?: Pick<AttachmentResult, "outcome" | "partial">[]): MessageOutcome {
  if (!attachments || attachments.some(({ outcome }) => outcome === "failed")) return "failed";
  if (attachments.some(({ partial }) => partial)) return "partial";
  return attachments.some(({ outcome }) => outcome === "skipped") ? "skipped" : "ok";
}
