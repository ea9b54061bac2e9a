import { expect, test } from "vitest";
import { consoleLinks } from "./console-links.ts";

const stack = { inboxBucket: "inbox", apiFunction: "api", tasksTable: "tasks" };

test("a task's links lead to its execution and its row, in the stack's region", () => {
  const stateMachineArn = "arn:aws:states:eu-west-1:123456789012:stateMachine:music";
  const { execution, row } = consoleLinks({ ...stack, stateMachineArn }, "t1");

  expect(execution).toBe(
    "https://eu-west-1.console.aws.amazon.com/states/home?region=eu-west-1#/v2/executions/details/arn:aws:states:eu-west-1:123456789012:execution:music:t1",
  );
  expect(row).toContain(
    "https://eu-west-1.console.aws.amazon.com/dynamodbv2/home?region=eu-west-1#edit-item?table=tasks&pk=t1",
  );
});

test("a stack in China links to that partition's console", () => {
  const stateMachineArn = "arn:aws-cn:states:cn-north-1:123456789012:stateMachine:music";
  expect(consoleLinks({ ...stack, stateMachineArn }, "t1").row).toMatch(/^https:\/\/console\.amazonaws\.cn\//);
});
