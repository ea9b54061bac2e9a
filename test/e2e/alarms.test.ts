// An alarm on a metric that never comes is silent for ever. So each one's trouble is caused here, on the real bundles.
import { readFileSync } from "node:fs";
import { DeleteTableCommand, ScanCommand, UpdateItemCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, expect, test } from "vitest";
import { deployUnderMocks } from "../infra/harness/graph.ts";
import { englishNote } from "../support/cli.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";

const vendor = await startVendorServer(() => ({ status: 401, json: { error: { message: "Wrong key" } } }));
const audio = { localFallback: false, models: [{ provider: "openai", baseUrl: vendor.url }] };
const [graph, stack] = await Promise.all([
  deployUnderMocks({ stage: "local" }),
  startTestStack({
    config: { tools: { media: { audio } } },
    // With no outbox, every event stays owed.
    adjust(plan) {
      plan.mappings = plan.mappings.filter(({ FunctionName }) => !FunctionName.endsWith("outbox"));
    },
  }),
]);
afterAll(() => Promise.all([stack.stop(), vendor.stop()]));

const alarms = graph.all("MetricAlarm");
const alarmNamed = (name) => alarms.find((alarm) => alarm.name === `mediabus-local-${name}`);
const functionOf = ({ dimensions }) => dimensions.FunctionName.replace("mediabus-local-", "");

/** CloudWatch takes a metric with any other set of dimensions for another metric. */
function isMeasured({ namespace, metricName, dimensions }) {
  const lines = stack.logs().match(/\{"_aws".*/g) ?? [];
  return lines.some((text) => {
    const line = JSON.parse(text);
    const [{ Namespace, Dimensions }] = line._aws.CloudWatchMetrics;
    const given = Dimensions.map((names) => JSON.stringify(names.map((name) => [name, line[name]])));
    return (
      Namespace === namespace && line[metricName] > 0 && given.includes(JSON.stringify(Object.entries(dimensions)))
    );
  });
}
const measured = (name) => stack.waitFor(`the metric of ${name}`, () => isMeasured(alarmNamed(name)));

test("each alarm is one that this file shows to fire", () => {
  const others = alarms.filter(({ metricName }) => metricName !== "ApproximateAgeOfOldestMessage");
  expect(others.map(({ name }) => name.replace("mediabus-local-", "")).sort()).toEqual([
    "dead-letter-errors",
    "dead-letters",
    "overdue-events",
    "provider-failures",
    "sweeper-errors",
  ]);
});

test("provider-failures counts a refused key, and overdue-events the event that the outbox then leaves", async () => {
  expect(["provider-failures", "overdue-events"].map(alarmNamed).filter(isMeasured)).toEqual([]);
  await stack.upload("uploads/note.ogg", readFileSync(englishNote));
  await measured("provider-failures");

  const TableName = stack.tables.messages;
  const { messageId } = await stack.waitFor("a row that owes its event", async () =>
    (await stack.dynamodb.send(new ScanCommand({ TableName }))).Items.find(({ outbox }) => outbox),
  );
  const past = { UpdateExpression: "SET dueAt = createdAt" };
  await stack.dynamodb.send(new UpdateItemCommand({ TableName, Key: { messageId }, ...past }));
  await stack.invoke("sweeper");
  await measured("overdue-events");
});

test("dead-letters counts a letter, and dead-letter-errors one that cannot be ended", async () => {
  const name = functionOf(alarmNamed("dead-letter-errors"));
  const [good, bad] = ['{"Event":"s3:TestEvent"}', "junk"].map((body) => ({ body, messageId: body }));

  expect(await stack.invoke(name, { Records: [good, bad] })).toEqual({
    batchItemFailures: [{ itemIdentifier: "junk" }],
  });
  await measured("dead-letters");
  await expect(stack.invoke(name, { Records: [bad] })).rejects.toThrow("No dead letter of this batch could be ended");
});

test("sweeper-errors counts a sweep that cannot read a table, and enough sweeps fit in its period", async () => {
  const alarm = alarmNamed("sweeper-errors");
  await stack.dynamodb.send(new DeleteTableCommand({ TableName: stack.tables.tasks }));

  await expect(stack.invoke(functionOf(alarm))).rejects.toThrow("sweeper failed");
  expect(graph.get("SweepEachMinute").scheduleExpression).toBe("rate(1 minute)");
  expect(alarm.threshold).toBeLessThanOrEqual(alarm.period / 60);
});

test("a queue's age can pass its alarm's threshold, by waiting for a function that is full", () => {
  const ages = alarms.filter(({ metricName }) => metricName === "ApproximateAgeOfOldestMessage");
  expect(ages.length).toBeGreaterThan(0);
  for (const { dimensions, threshold, statistic } of ages) {
    const queue = graph.all("Queue").find(({ name }) => name === dimensions.QueueName);
    const mapping = graph.all("EventSourceMapping").find(({ eventSourceArn }) => eventSourceArn === queue.arn);
    expect(statistic).toBe("Maximum");
    expect(queue.messageRetentionSeconds).toBeGreaterThan(threshold);
    expect(mapping.scalingConfig.maximumConcurrency).toBeGreaterThan(0);
    // SQS leaves a message out of the age once it was received three times, so one that keeps failing must move on.
    expect(JSON.parse(queue.redrivePolicy).deadLetterTargetArn).toBe(graph.get("DeadLettersQueue").arn);
  }
});
