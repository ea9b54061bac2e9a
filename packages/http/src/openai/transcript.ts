import type { AttachmentResult } from "@mediabus/core/events/message-events";
import type { Segment } from "@mediabus/core/reading";
import { StatusError } from "../errors.ts";
import { endedMessage, resultOf } from "../messages/own-message.ts";
import type { Exchange } from "../route.ts";

export interface Transcript {
  text: string;
  language?: string;
  seconds: number;
  segments: Segment[];
  speakerNames?: Record<string, string>;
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

/** An operator must act first, and until then OpenAI's clients would send the file twice more for nothing. */
const lastingReasons = ["auth", "quota", "budget", "noKey", "noModel"];

export async function readingOf(exchange: Exchange, messageId: string): Promise<AttachmentResult> {
  const result = await resultOf(exchange, await endedMessage(exchange, messageId, Infinity));
  if (result && "reason" in result) throw new StatusError(503, result.reason, result.message);
  const [attachment] = result?.attachments ?? [];
  // If it is not ready, sending it again would only start the same work again.
  if (!attachment || isLasting(attachment)) exchange.http.header("x-should-retry", "false");
  if (attachment) return attachment;
  throw new StatusError(504, "timeout", `The transcript is not ready yet. GET /v1/messages/${messageId} will have it.`);
}

function isLasting({ outcome, reason = "", attempts }: AttachmentResult): boolean {
  const mayPass = attempts.some(
    ({ reason }) => reason === "unavailable" || reason === "rateLimit" || reason === "timeout",
  );
  return outcome !== "ok" && lastingReasons.includes(reason) && !mayPass;
}

/** Throws a `StatusError` unless the attachment was read, or holds no speech. */
export function transcriptOf(attachment: AttachmentResult): Transcript {
  const { outcome, reason = "crashed", message = "", text = "", language, segments, speakerNames } = attachment;
  if (outcome !== "ok" && !isSilence(attachment)) throw new StatusError(statusByReason[reason] ?? 503, reason, message);
  const seconds = attachment.durationSeconds ?? segments?.at(-1)?.end ?? 0;
  // Some vendors give no times.
  const whole = text ? [{ start: 0, end: seconds, text }] : [];
  return { text, language, seconds, speakerNames, segments: segments?.length ? segments : whole };
}

/** An empty answer counts only if no entry broke down, since that one might have heard something. */
function isSilence({ reason, attempts }: AttachmentResult): boolean {
  if (reason !== "empty") return reason === "noSpeech";
  return attempts.every((attempt) => attempt.outcome !== "failed" || attempt.reason === "empty");
}
