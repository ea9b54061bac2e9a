import { Logger } from "@aws-lambda-powertools/logger";
import { Metrics, MetricUnit } from "@aws-lambda-powertools/metrics";
import type { Attempt } from "@mediabus/core/attempt";
import type { Telemetry } from "@mediabus/core/telemetry";
import { setting } from "./settings.ts";

const logger = new Logger({ serviceName: "mediabus" });

type Unit = (typeof MetricUnit)[keyof typeof MetricUnit];

/** Published at once, since an invocation may be killed before it ends. */
function publish(dimensions: Record<string, string>, values: [string, Unit, number | undefined][]): void {
  const metrics = new Metrics({ namespace: "mediabus" });
  metrics.clearDefaultDimensions();
  metrics.setDefaultDimensions({ stage: setting("STAGE"), ...dimensions });
  for (const [name, unit, value] of values) if (value !== undefined) metrics.addMetric(name, unit, value);
  metrics.publishStoredMetrics();
}

function measure({ model, outcome, durationMs, usage, cached }: Attempt): void {
  if (outcome === "skipped" || cached) return;
  publish({ model }, [
    ["Attempts", MetricUnit.Count, 1],
    ["Failures", MetricUnit.Count, outcome === "failed" ? 1 : undefined],
    ["AttemptDuration", MetricUnit.Milliseconds, durationMs],
    ["InputTokens", MetricUnit.Count, usage?.inputTokens],
    ["OutputTokens", MetricUnit.Count, usage?.outputTokens],
    ["AudioSeconds", MetricUnit.Seconds, usage?.audioSeconds],
  ]);
  if (outcome === "failed") publish({}, [["ProviderFailures", MetricUnit.Count, 1]]);
}

export const telemetry: Telemetry = {
  info: (message, facts) => logger.info(message, { ...facts }),
  warn: (message, facts) => logger.warn(message, { ...facts }),
  attempt(_kind, attempt, of) {
    const { model, outcome, reason, durationMs } = attempt;
    logger.info("Attempt", { ...of, model, outcome, reason, durationMs });
    measure(attempt);
  },
  count: (metric) => publish({}, [[metric, MetricUnit.Count, 1]]),
};
