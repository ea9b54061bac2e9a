import { readObjects, results } from "./buckets.ts";
import { bus } from "./bus.ts";
import { eraseMessages } from "./erasing.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineFunction } from "./function.ts";
import { machine } from "./music.ts";
import { allow } from "./policy.ts";
import { sendTo, uploads } from "./queues.ts";
import { arnOf } from "./stage.ts";
import { addCharges, changeRows, messages, query, tasks } from "./tables.ts";
import { advanceMessages } from "./understanding.ts";

const streams = { Messages: messages.nodes.table.streamArn, MusicTasks: tasks.nodes.table.streamArn };

const sendWhatIsOwed = [
  changeRows(messages, tasks),
  addCharges,
  ...readObjects(results, "results"),
  allow(["events:PutEvents"], [bus.arn]),
  allow(["states:StartExecution"], [machine.arn]),
  allow(["states:DescribeExecution"], [arnOf("states", $interpolate`execution:${machine.name}:*`)]),
];

const outbox = defineFunction("outbox", {
  description: "Publishes the event, or starts the execution, that a changed row owes",
  timeoutSeconds: timeoutSeconds.outbox,
  grants: [
    sendWhatIsOwed,
    allow(["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator"], Object.values(streams)),
    // Lambda asks for this one, which AWS does not scope to a resource.
    allow(["dynamodb:ListStreams"], ["*"]),
  ],
});

for (const [table, streamArn] of Object.entries(streams)) {
  new aws.lambda.EventSourceMapping(`Outbox${table}Source`, {
    eventSourceArn: streamArn,
    functionName: outbox.name,
    startingPosition: "TRIM_HORIZON",
    batchSize: 25,
    filterCriteria: {
      filters: [{ pattern: JSON.stringify({ dynamodb: { NewImage: { outbox: { S: ["pending"] } } } }) }],
    },
    // A record that keeps failing is soon dropped, so that it holds up no other. The sweeper sends what it owed.
    bisectBatchOnFunctionError: true,
    maximumRetryAttempts: 3,
    maximumRecordAgeInSeconds: 120,
  });
}

const sweeper = defineFunction("sweeper", {
  description: "Closes what is past its deadline, and sends again what is still owed",
  timeoutSeconds: timeoutSeconds.sweeper,
  requeues: true,
  grants: [
    sendWhatIsOwed,
    advanceMessages,
    eraseMessages,
    query(messages, "due", "recent"),
    query(tasks, "due"),
    sendTo(uploads),
    readObjects(results, "tracks"),
  ],
});

sweep("EachMinute", { scheduleExpression: "rate(1 minute)" });
sweep("AfterBrokenExecution", {
  eventPattern: $jsonStringify({
    source: ["aws.states"],
    "detail-type": ["Step Functions Execution Status Change"],
    detail: { stateMachineArn: [machine.arn], status: ["FAILED", "TIMED_OUT", "ABORTED"] },
  }),
});

function sweep(when: string, trigger: aws.cloudwatch.EventRuleArgs): void {
  const rule = new aws.cloudwatch.EventRule(`Sweep${when}`, trigger);
  const permission = new aws.lambda.Permission(`Sweep${when}Permission`, {
    function: sweeper.name,
    action: "lambda:InvokeFunction",
    principal: "events.amazonaws.com",
    sourceArn: rule.arn,
  });
  new aws.cloudwatch.EventTarget(
    `Sweep${when}Target`,
    { rule: rule.name, arn: sweeper.arn },
    { dependsOn: permission },
  );
}
