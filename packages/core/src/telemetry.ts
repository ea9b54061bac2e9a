import type { Attempt } from "./attempt.ts";
import type { Capability } from "./capability.ts";

/** Logs and metrics. Callers pass ids, counts and reason codes: never a key, a name or a user's words. */
export interface Telemetry {
  info(message: string, facts?: Record<string, string | number | boolean | undefined>): void;
  warn(message: string, facts?: Record<string, string | number | boolean | undefined>): void;
  attempt(kind: Capability | "music", attempt: Attempt): void;
  count(metric: "DeadLetters" | "OverdueEvents" | "DeadlinesPassed"): void;
}
