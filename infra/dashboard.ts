import { alarms } from "./alarms.ts";
import { machine } from "./music.ts";
import { deadLetters, downloads, jobQueues, uploads } from "./queues.ts";
import { physicalName, region } from "./stage.ts";

const functionNames = [
  "ingest",
  "download",
  ...Object.keys(jobQueues).map((kind) => `${kind}-worker`),
  "dead-letter",
  "outbox",
  "sweeper",
  "api",
  "music-step",
];
const queues = Object.entries({ uploads, downloads, ...jobQueues, deadLetters });
const counters = ["DeadLetters", "OverdueEvents", "DeadlinesPassed", "ProviderFailures"];
const endings = ["ExecutionsSucceeded", "ExecutionsFailed", "ExecutionsTimedOut", "ExecutionsAborted"];

const widgets = [
  { type: "alarm", width: 24, height: 3, properties: { title: "Alarms", alarms: alarms.map(({ arn }) => arn) } },
  chart("Waiting in each queue", byQueue("ApproximateNumberOfMessagesVisible"), "Maximum"),
  chart("Oldest in each queue, seconds", byQueue("ApproximateAgeOfOldestMessage"), "Maximum"),
  chart(
    "Trouble",
    counters.map((name) => ["mediabus", name, "stage", $app.stage]),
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
    endings.map((name) => ["AWS/States", name, "StateMachineArn", machine.arn]),
  ),
];

export const dashboard = new aws.cloudwatch.Dashboard("Dashboard", {
  dashboardName: `${$app.name}-${$app.stage}`,
  dashboardBody: $jsonStringify({ widgets }),
});

function chart(title: string, metrics: unknown[][], stat = "Sum"): object {
  return { type: "metric", width: 8, height: 6, properties: { title, region, period: 300, stat, metrics } };
}

function byQueue(metric: string): unknown[][] {
  return queues.map(([label, queue]) => ["AWS/SQS", metric, "QueueName", queue.nodes.queue.name, { label }]);
}

function byFunction(metric: string): unknown[][] {
  return functionNames.map((label) => ["AWS/Lambda", metric, "FunctionName", physicalName(label), { label }]);
}

/** A search, since model ids are free strings. */
function byModel(metric: string, stat = "Sum"): unknown[][] {
  const terms = `{mediabus,model,stage} stage="${$app.stage}" MetricName="${metric}"`;
  return [[{ id: "models", expression: `SEARCH('${terms}', '${stat}', 300)` }]];
}
