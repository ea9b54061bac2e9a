import { deleteObjects, readObjects } from "./buckets.ts";
import { eraseMessages } from "./erasing.ts";
import { defineFunction, type Lambda } from "./function.ts";
import { allow, type Statement } from "./policy.ts";
import { sendTo } from "./queues.ts";
import type { Stack } from "./stack.ts";
import { addCharges, changeRows, query } from "./tables.ts";
import { advanceMessages } from "./understanding.ts";
import { queueForWebhooks } from "./webhooks.ts";

type Machine = aws.sfn.StateMachine;

function sendWhatIsOwed(stack: Stack, machine: Machine): Statement[] {
  const { messages, tasks, usage, results, bus, arnOf } = stack;
  return [
    changeRows(messages, tasks),
    addCharges(usage),
    ...readObjects(results, "results"),
    // A document's password, once its message has ended.
    deleteObjects(results, "work"),
    allow(["events:PutEvents"], [bus.arn]),
    ...queueForWebhooks(stack),
    allow(["states:StartExecution"], [machine.arn]),
    allow(["states:DescribeExecution"], [arnOf("states", $interpolate`execution:${machine.name}:*`)]),
  ];
}

export function defineOutbox(stack: Stack, machine: Machine): Lambda {
  const streams = { Messages: stack.messages.nodes.table.streamArn, MusicTasks: stack.tasks.nodes.table.streamArn };
  const outbox = defineFunction(stack, "outbox", {
    description: "Publishes the event, or starts the execution, that a changed row owes",
    timeoutSeconds: 60,
    grants: [
      sendWhatIsOwed(stack, machine),
      allow(["dynamodb:DescribeStream", "dynamodb:GetRecords", "dynamodb:GetShardIterator"], Object.values(streams)),
      // Lambda asks for this one, which AWS does not scope to a resource.
      allow(["dynamodb:ListStreams"], ["*"]),
    ],
  });

  for (const [table, streamArn] of Object.entries(streams)) {
    new aws.lambda.EventSourceMapping(
      stack.id(`Outbox${table}Source`),
      {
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
      },
      stack.child(),
    );
  }
  return outbox;
}

export function defineSweeper(stack: Stack, machine: Machine): Lambda {
  const { messages, tasks, uploads, results } = stack;
  const sweeper = defineFunction(stack, "sweeper", {
    description: "Closes what is past its deadline, and sends again what is still owed",
    timeoutSeconds: 60,
    requeues: true,
    grants: [
      sendWhatIsOwed(stack, machine),
      advanceMessages(stack),
      eraseMessages(stack),
      query(messages, "due", "recent"),
      query(tasks, "due"),
      sendTo(uploads),
      readObjects(results, "tracks"),
    ],
  });

  sweep(stack, sweeper, "EachMinute", { scheduleExpression: "rate(1 minute)" });
  sweep(stack, sweeper, "AfterBrokenExecution", {
    eventPattern: $jsonStringify({
      source: ["aws.states"],
      "detail-type": ["Step Functions Execution Status Change"],
      detail: { stateMachineArn: [machine.arn], status: ["FAILED", "TIMED_OUT", "ABORTED"] },
    }),
  });
  return sweeper;
}

function sweep(stack: Stack, sweeper: Lambda, when: string, trigger: aws.cloudwatch.EventRuleArgs): void {
  const id = stack.id(`Sweep${when}`);
  const rule = new aws.cloudwatch.EventRule(id, trigger, stack.child());
  const permission = new aws.lambda.Permission(
    `${id}Permission`,
    {
      function: sweeper.name,
      action: "lambda:InvokeFunction",
      principal: "events.amazonaws.com",
      sourceArn: rule.arn,
    },
    stack.child(),
  );
  new aws.cloudwatch.EventTarget(
    `${id}Target`,
    { rule: rule.name, arn: sweeper.arn },
    stack.child({ dependsOn: permission }),
  );
}
