import type { Attempt } from "@mediabus/core/attempt";
import type { Kind } from "@mediabus/core/kind";
import type { Observer } from "./observer.ts";

/** A line of JSON for each ended message or task, each failed attempt and each fault. `next` is told all too. */
export function jsonLog(write: (line: string) => void, next?: Omit<Observer, "info" | "warn">): Observer {
  const line = (level: "info" | "warn", message: string, facts?: object): void =>
    write(`${JSON.stringify({ time: new Date().toISOString(), level, message, ...facts })}\n`);
  return {
    info() {},
    warn: (message, facts) => line("warn", message, facts),
    count: (metric) => next?.count(metric),
    waited: (kind, seconds) => next?.waited(kind, seconds),
    attempt(kind, given, of) {
      const attempt = { ...given, model: modelOf(kind, given) };
      const { model, outcome, reason, durationMs } = attempt;
      if (outcome === "failed") line("warn", "An attempt failed", { ...of, kind, model, reason, durationMs });
      next?.attempt(kind, attempt, of);
    },
    ended(ending) {
      line(ending.outcome === "failed" ? "warn" : "info", `A ${"taskId" in ending ? "task" : "message"} ended`, ending);
      next?.ended(ending);
    },
  };
}

/** After its vendor, a music model's name is whatever the caller wrote. */
function modelOf(kind: Kind | "music", { model }: Attempt): string {
  return kind === "music" ? (model.split("/")[0] ?? "") : model;
}
