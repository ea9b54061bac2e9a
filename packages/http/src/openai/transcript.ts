import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Segment } from "@mediabus/core/reading";
import { StatusError } from "../errors.ts";

export interface Transcript {
  text: string;
  language?: string;
  seconds: number;
  segments: Segment[];
}

/** A reason that is not listed is a fault of the chain, so that the same request may do better later. */
const statusByReason: Record<string, StatusError["status"]> = {
  tooSmall: 400,
  unsupported: 400,
  unreadable: 400,
  badRequest: 400,
  contentPolicy: 400,
  scope: 403,
  disabled: 403,
  maxBytes: 413,
  tooLarge: 413,
  budget: 429,
};

/** Throws a `StatusError` unless the attachment was read, or holds no speech. */
export function transcriptOf(attachment: AttachmentResult): Transcript {
  const { outcome, reason = "crashed", message = "", text = "", language, segments } = attachment;
  if (outcome !== "ok" && !isSilence(attachment)) throw new StatusError(statusByReason[reason] ?? 503, reason, message);
  const seconds = attachment.durationSeconds ?? segments?.at(-1)?.end ?? 0;
  // Some vendors give no times.
  const whole = text ? [{ start: 0, end: seconds, text }] : [];
  return { text, language, seconds, segments: segments?.length ? segments : whole };
}

/** An empty answer counts only if no entry broke down, since that one might have heard something. */
function isSilence({ reason, attempts }: AttachmentResult): boolean {
  if (reason !== "empty") return reason === "noSpeech";
  return attempts.every((attempt) => attempt.outcome !== "failed" || attempt.reason === "empty");
}
