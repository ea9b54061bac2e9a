import type { Attempt } from "./attempt.ts";
import type { Kind } from "./kind.ts";
import { isDiskFull } from "./storage/disk-full.ts";

/** Logs and metrics. Callers pass ids, counts and reason codes: never a key, a name or a user's words. */
export interface Telemetry {
  info(message: string, facts?: Record<string, string | number | boolean | undefined>): void;
  warn(message: string, facts?: Record<string, string | number | boolean | undefined>): void;
  attempt(kind: Kind | "music", attempt: Attempt, of: { messageId: string; jobId: string } | { taskId: string }): void;
  count(metric: "DeadLetters" | "OverdueEvents" | "DeadlinesPassed" | "WebhookDeliveries" | "WebhookFailures"): void;
}

/** An unexpected error, fit for a log: its message may quote a file name or a user's words, so only its place is kept. */
export function errorFacts(error: unknown): { error: string; stack?: string } {
  if (!(error instanceof Error)) return { error: typeof error };
  if (isDiskFull(error)) return { error: "The disk is full" };
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length).trim();
  return { error: "code" in error ? `${error.name} ${error.code}` : error.name, stack: frames };
}
