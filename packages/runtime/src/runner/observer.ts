import type { MessageOutcome } from "@mediabus/core/api/message-operations";
import { eventCatalog } from "@mediabus/core/events/catalog";
import type { Kind } from "@mediabus/core/kind";
import { messageOutcome } from "@mediabus/core/message/outcome";
import type { Telemetry } from "@mediabus/core/telemetry";

/** How a message or a task ended: ids and reasons, and no content. */
export type Ending = { reasons: string[] } & (
  | { messageId: string; run: number; outcome: MessageOutcome; losses: string[] }
  | { taskId: string; outcome: string }
);

/** Telemetry, with what only a server can see. */
export interface Observer extends Telemetry {
  ended(ending: Ending): void;
  /** A job has left its queue. */
  waited(kind: Kind, seconds: number): void;
}

/** Nothing for an event that ends nothing. */
export function endingIn(type: string, json: string): Ending | undefined {
  const detail: unknown = JSON.parse(json);
  if (type === "Media Understood") {
    const { messageId, run, attachments } = eventCatalog[type].parse(detail);
    const reasons = new Set(attachments.flatMap(({ reason }) => reason ?? []));
    const losses = new Set(attachments.flatMap(({ losses = [] }) => losses.map(({ code }) => code)));
    return { messageId, run, outcome: messageOutcome(attachments), reasons: [...reasons], losses: [...losses] };
  }
  if (type === "Input Rejected") {
    const { messageId, run, reason } = eventCatalog[type].parse(detail);
    return { messageId, run, outcome: messageOutcome(), reasons: [reason], losses: [] };
  }
  if (type !== "Music Task Succeeded" && type !== "Music Task Failed" && type !== "Music Task Cancelled") return;
  const { taskId, state, error } = eventCatalog[type].parse(detail);
  return { taskId, outcome: state, reasons: error ? [error.reason] : [] };
}
