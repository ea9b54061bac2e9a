import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Observer } from "./observer.ts";
import type { Gauges } from "./service.ts";

const buckets = [0.01, 0.05, 0.25, 1, 5, 15, 60, 300, 1800];

const gaugeNames: Record<keyof Gauges, [name: string, help: string]> = {
  backlog: ["backlog", "Messages and tasks that are unfinished."],
  webhookBacklog: ["webhook_backlog", "Events that a webhook has not yet taken."],
  freeBytes: ["disk_free_bytes", "What is free on the data folder's disk."],
  roomBytes: ["disk_room_bytes", "How much of that new work may take."],
};

export interface Metrics extends Omit<Observer, "info" | "warn"> {
  /** In Prometheus's format. */
  scrape(gauges: Gauges): Promise<Response>;
}

/** Every label is a word of ours or of the config's, so none names a tenant or holds content. */
export function openMetrics(): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    ...{ name: `mediabus_${name}`, help, labelNames },
    registers: [registry],
  });
  const messages = new Counter(named("messages_total", "Messages that have ended.", "outcome"));
  const tasks = new Counter(named("tasks_total", "Music tasks that have ended.", "outcome"));
  const attempts = new Counter(named("attempts_total", "Attempts.", "kind", "model", "outcome", "reason"));
  const durations = new Histogram({ ...named("attempt_seconds", "How long attempts ran.", "kind", "model"), buckets });
  const waits = new Histogram({ ...named("wait_seconds", "How long jobs were in their queue.", "kind"), buckets });
  const posts = new Counter(named("webhook_posts_total", "Tries at webhooks.", "outcome"));
  const deadlines = new Counter(named("deadlines_passed_total", "Messages and tasks closed at their deadline."));
  const gauges = Object.entries(gaugeNames).map(
    ([key, [name, help]]) => [key as keyof Gauges, new Gauge(named(name, help))] as const,
  );
  return {
    ended: (ending) => ("taskId" in ending ? tasks : messages).inc({ outcome: ending.outcome }),
    waited: (kind, seconds) => waits.observe({ kind }, seconds),
    attempt(kind, { model, outcome, reason = "", durationMs, cached }) {
      attempts.inc({ kind, model, outcome, reason });
      if (outcome !== "skipped" && !cached) durations.observe({ kind, model }, durationMs / 1000);
    },
    count(metric) {
      if (metric === "DeadlinesPassed") deadlines.inc();
      if (metric.startsWith("Webhook")) posts.inc({ outcome: metric === "WebhookDeliveries" ? "delivered" : "failed" });
    },
    async scrape(values) {
      for (const [key, gauge] of gauges) gauge.set(values[key]);
      return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
    },
  };
}
