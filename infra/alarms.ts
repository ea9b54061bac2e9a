import type { Lambda } from "./function.ts";
import type { Scope } from "./scope.ts";
import type { Stack } from "./stack.ts";

type Metric = Pick<aws.cloudwatch.MetricAlarmArgs, "namespace" | "metricName" | "dimensions" | "statistic">;
interface Limit {
  threshold: number;
  advice: string;
}

export function defineAlarms(
  stack: Stack,
  functions: Record<"sweeper" | "dead-letter", Lambda>,
): { alarmTopic: aws.sns.Topic; alarms: aws.cloudwatch.MetricAlarm[] } {
  const { uploads, downloads, jobQueues, webhookQueue, stage } = stack;
  const alarmTopic = new aws.sns.Topic(stack.id("Alarms"), { name: stack.physicalName("alarms") }, stack.child());
  const alarm = defineAlarm.bind(undefined, stack, alarmTopic);
  const ourCount = (metricName: string): Metric => ({
    namespace: "mediabus",
    metricName,
    dimensions: { stage },
    statistic: "Sum",
  });
  // Without a stage, a command would go to the reader's local stack or personal stage.
  const onStage = (command: string): string => `\`${command} --stage ${stage}\``;
  const setSecret = `\`sst secret set NAME --stage ${$app.stage}\``;

  const alarms = [
    alarm("dead-letters", ourCount("DeadLetters"), {
      threshold: 1,
      advice: `An upload or job kept failing, and was ended as crashed or Input Rejected. Find it with ${onStage("mediabus messages list")}, search the ingest and worker logs for its id, fix the cause, then run ${onStage("mediabus messages retry ID")}.`,
    }),
    alarm("overdue-events", ourCount("OverdueEvents"), {
      threshold: 1,
      advice:
        "The outbox did not send an event or start a task in time, so the sweeper does. Events are late but not lost. Read the outbox function's logs, and check it for throttles.",
    }),
    alarm("provider-failures", ourCount("ProviderFailures"), {
      threshold: 10,
      advice: `Models are failing, and work is passing to the next in each chain. The dashboard shows which, and ${onStage("mediabus messages show ID")} why. For auth or quota, set a working key with ${setSecret} and deploy. Otherwise check the vendor's status page.`,
    }),
    alarm("sweeper-errors", errorsOf(functions.sweeper), {
      threshold: 3,
      advice:
        "The sweeper is failing, so deadlines are not enforced and overdue events are not sent. It catches up once it runs again. Read its logs.",
    }),
    ...Object.entries({ uploads, downloads, ...jobQueues, ...(webhookQueue && { webhook: webhookQueue }) }).map(
      ([name, queue]) =>
        alarm(`${name}-queue-age`, ofQueue(queue, "ApproximateAgeOfOldestMessage"), {
          // Longer than a worker's timeout, since a running job counts as waiting.
          threshold: queue === uploads ? 600 : 1200,
          advice: `Work is piling up in the ${name} queue, and will fail once past its deadline. If the queue's function shows errors, read its logs. If it shows throttles, raise the account's Lambda concurrency quota. Otherwise raise its concurrency in the component's \`workers\`, and deploy.`,
        }),
    ),
    alarm("dead-letter-errors", errorsOf(functions["dead-letter"]), {
      threshold: 1,
      advice:
        "Dead letters are not being turned into events, and SQS keeps them for only 14 days. Read the dead-letter function's logs. They are taken up again by themselves once it works.",
    }),
  ];
  return { alarmTopic, alarms };
}

/** Nothing drains a subscriber's dead-letter queue, so its depth tells. */
export function alarmOnLostEvents(scope: Scope, topic: aws.sns.Topic, subscriber: string, queue: sst.aws.Queue): void {
  defineAlarm(scope, topic, `on-${subscriber}-dead-letters`, ofQueue(queue, "ApproximateNumberOfMessagesVisible"), {
    threshold: 1,
    advice: `The subscriber ${subscriber} failed on events, or could not be reached. Its dead-letter queue keeps them for 14 days. Read its logs, fix the cause, then hand it each message's body again and delete the message.`,
  });
}

function errorsOf({ name }: Lambda): Metric {
  return { namespace: "AWS/Lambda", metricName: "Errors", dimensions: { FunctionName: name }, statistic: "Sum" };
}

function ofQueue(queue: sst.aws.Queue, metricName: string): Metric {
  return { namespace: "AWS/SQS", metricName, dimensions: { QueueName: queue.nodes.queue.name }, statistic: "Maximum" };
}

function defineAlarm(
  scope: Scope,
  topic: aws.sns.Topic,
  name: string,
  metric: Metric,
  { threshold, advice }: Limit,
): aws.cloudwatch.MetricAlarm {
  return new aws.cloudwatch.MetricAlarm(
    `${scope.id(name)}Alarm`,
    {
      ...metric,
      name: scope.physicalName(name),
      alarmDescription: advice,
      period: 300,
      evaluationPeriods: 1,
      comparisonOperator: "GreaterThanOrEqualToThreshold",
      threshold,
      treatMissingData: "notBreaching",
      alarmActions: [topic.arn],
    },
    scope.child(),
  );
}
