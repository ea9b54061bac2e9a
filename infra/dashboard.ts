import type { Lambda } from "./function.ts";
import type { Stack } from "./stack.ts";

const counters = ["DeadLetters", "OverdueEvents", "DeadlinesPassed", "ProviderFailures"];
const endings = ["ExecutionsSucceeded", "ExecutionsFailed", "ExecutionsTimedOut", "ExecutionsAborted"];

type Metrics = unknown[][];

export function defineDashboard(
  stack: Stack,
  { functions, alarms }: { functions: Record<string, Lambda>; alarms: aws.cloudwatch.MetricAlarm[] },
): aws.cloudwatch.Dashboard {
  const { uploads, downloads, jobQueues, deadLetters, webhookQueue, stage, region, machineArn } = stack;
  const queues = Object.entries({
    uploads,
    downloads,
    ...jobQueues,
    ...(webhookQueue && { webhookQueue }),
    deadLetters,
  });
  const chart = (title: string, metrics: Metrics, stat = "Sum"): object => ({
    type: "metric",
    width: 8,
    height: 6,
    properties: { title, region, period: 300, stat, metrics },
  });
  const byQueue = (metric: string): Metrics =>
    queues.map(([label, queue]) => ["AWS/SQS", metric, "QueueName", queue.nodes.queue.name, { label }]);
  const byFunction = (metric: string): Metrics =>
    Object.entries(functions).map(([label, { name }]) => ["AWS/Lambda", metric, "FunctionName", name, { label }]);
  // A search, since model ids are free strings.
  const byModel = (metric: string, stat = "Sum"): Metrics => {
    const terms = `{mediabus,model,stage} stage="${stage}" MetricName="${metric}"`;
    return [[{ id: "models", expression: `SEARCH('${terms}', '${stat}', 300)` }]];
  };

  const widgets = [
    { type: "alarm", width: 24, height: 3, properties: { title: "Alarms", alarms: alarms.map(({ arn }) => arn) } },
    chart("Waiting in each queue", byQueue("ApproximateNumberOfMessagesVisible"), "Maximum"),
    chart("Oldest in each queue, seconds", byQueue("ApproximateAgeOfOldestMessage"), "Maximum"),
    chart(
      "Trouble",
      counters.map((name) => ["mediabus", name, "stage", stage]),
    ),
    chart("Attempts by model", byModel("Attempts")),
    chart("Failures by model", byModel("Failures")),
    chart("Attempt duration by model, p90 in ms", byModel("AttemptDuration", "p90")),
    chart("Input tokens by model", byModel("InputTokens")),
    chart("Output tokens by model", byModel("OutputTokens")),
    chart("Seconds of audio by model", byModel("AudioSeconds")),
    chart("Function errors", byFunction("Errors")),
    chart("Function throttles", byFunction("Throttles")),
    chart(
      "Music executions",
      endings.map((name) => ["AWS/States", name, "StateMachineArn", machineArn]),
    ),
  ];
  return new aws.cloudwatch.Dashboard(
    stack.id("Dashboard"),
    { dashboardName: stack.prefix, dashboardBody: $jsonStringify({ widgets }) },
    stack.child(),
  );
}
