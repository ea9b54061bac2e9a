import { deadLetters, downloads, jobQueues, uploads } from "./queues.ts";
import { logicalName, physicalName } from "./stage.ts";

type Metric = Pick<aws.cloudwatch.MetricAlarmArgs, "namespace" | "metricName" | "dimensions" | "statistic">;

export const alarmTopic = new aws.sns.Topic("Alarms", { name: physicalName("alarms") });

/** Without a stage, a command would go to the reader's local stack or personal stage. */
const onStage = (command: string): string => `\`${command} --stage ${$app.stage}\``;

export const alarms = [
  defineAlarm("dead-letters", ourCount("DeadLetters"), {
    threshold: 1,
    advice: `An upload or job kept failing, and was ended as crashed or Input Rejected. Find it with ${onStage("mediabus messages list")}, search the ingest and worker logs for its id, fix the cause, then run ${onStage("mediabus messages retry ID")}.`,
  }),
  defineAlarm("overdue-events", ourCount("OverdueEvents"), {
    threshold: 1,
    advice:
      "The outbox did not send an event or start a task in time, so the sweeper does. Events are late but not lost. Read the outbox function's logs, and check it for throttles.",
  }),
  defineAlarm("provider-failures", ourCount("ProviderFailures"), {
    threshold: 10,
    advice: `Models are failing, and work is passing to the next in each chain. The dashboard shows which, and ${onStage("mediabus messages show ID")} why. For auth or quota, set a working key with ${onStage("sst secret set NAME")} and deploy. Otherwise check the vendor's status page.`,
  }),
  defineAlarm("sweeper-errors", lambdaErrors("sweeper"), {
    threshold: 3,
    advice:
      "The sweeper is failing, so deadlines are not enforced and overdue events are not sent. It catches up once it runs again. Read its logs.",
  }),
  ...Object.entries({ uploads, downloads, ...jobQueues }).map(([name, queue]) =>
    defineAlarm(`${name}-queue-age`, oldestIn(queue), {
      // Longer than a worker's timeout, since a running job counts as waiting.
      threshold: queue === uploads ? 600 : 1200,
      advice: `Work is piling up in the ${name} queue, and will fail once past its deadline. If the queue's function shows errors, read its logs. If it shows throttles, raise the account's Lambda concurrency quota. Otherwise raise its number in infra/fleet.ts and deploy.`,
    }),
  ),
  defineAlarm("dead-letters-queue-age", oldestIn(deadLetters), {
    threshold: 600,
    advice:
      "Dead letters are not being turned into events, and SQS keeps them for only 14 days. Read the dead-letter function's logs. They are taken up again by themselves once it works.",
  }),
];

function ourCount(metricName: string): Metric {
  return { namespace: "mediabus", metricName, dimensions: { stage: $app.stage }, statistic: "Sum" };
}

function lambdaErrors(name: string): Metric {
  const dimensions = { FunctionName: physicalName(name) };
  return { namespace: "AWS/Lambda", metricName: "Errors", dimensions, statistic: "Sum" };
}

function oldestIn(queue: sst.aws.Queue): Metric {
  const dimensions = { QueueName: queue.nodes.queue.name };
  return { namespace: "AWS/SQS", metricName: "ApproximateAgeOfOldestMessage", dimensions, statistic: "Maximum" };
}

function defineAlarm(
  name: string,
  metric: Metric,
  { threshold, advice }: { threshold: number; advice: string },
): aws.cloudwatch.MetricAlarm {
  return new aws.cloudwatch.MetricAlarm(`${logicalName(name)}Alarm`, {
    ...metric,
    name: physicalName(name),
    alarmDescription: advice,
    period: 300,
    evaluationPeriods: 1,
    comparisonOperator: "GreaterThanOrEqualToThreshold",
    threshold,
    treatMissingData: "notBreaching",
    alarmActions: [alarmTopic.arn],
  });
}
