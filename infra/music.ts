import { deleteObjects, readObjects, writeObjects } from "./buckets.ts";
import { defineFunction, type Lambda } from "./function.ts";
import { musicMachine } from "./music-machine.ts";
import { allow, defineRole } from "./policy.ts";
import type { Stack } from "./stack.ts";
import { addCharges, changeRows, checkBudgets } from "./tables.ts";
import { transformed } from "./transform.ts";

export function defineMusic(stack: Stack): { step: Lambda; machine: aws.sfn.StateMachine } {
  const { inbox, results, tasks, usage, machineArn, accountId } = stack;
  const step = defineFunction(stack, "music-step", {
    description: "Takes a music task one step on: submits it, or polls its provider",
    timeoutSeconds: 900,
    memoryMb: 1024,
    keyUses: ["music"],
    joinsVpc: true,
    grants: [
      changeRows(tasks),
      checkBudgets(usage),
      addCharges(usage),
      readObjects(inbox, "attachments"),
      readObjects(results, "work", "tracks"),
      writeObjects(results, "tracks"),
      deleteObjects(results, "tracks"),
      stack.keys.read("music"),
    ],
  });

  const trust = {
    Principal: { Service: "states.amazonaws.com" },
    Condition: { ArnEquals: { "aws:SourceArn": machineArn }, StringEquals: { "aws:SourceAccount": accountId } },
  };

  const args = {
    name: stack.physicalName("music"),
    type: "STANDARD",
    roleArn: defineRole(stack, "music", trust, [allow(["lambda:InvokeFunction"], [step.arn])]),
    definition: $jsonStringify(step.arn.apply(musicMachine)),
  };
  // SST's component cannot express a loop, and its role may start any state machine.
  const machine = new aws.sfn.StateMachine(
    ...transformed(stack.options.transform.stateMachine, stack.id("Music"), args, stack.child()),
  );
  return { step, machine };
}
