import { deleteObjects, inbox, readObjects, results, writeObjects } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineFunction } from "./function.ts";
import { readKeys } from "./keys.ts";
import { musicMachine } from "./music-machine.ts";
import { allow, defineRole } from "./policy.ts";
import { machineArn, machineName } from "./settings.ts";
import { accountId } from "./stage.ts";
import { addCharges, changeRows, checkBudgets, tasks } from "./tables.ts";

const step = defineFunction("music-step", {
  description: "Takes a music task one step on: submits it, or polls its provider",
  timeoutSeconds: timeoutSeconds.musicStep,
  memoryMb: 1024,
  keyUses: ["music"],
  grants: [
    changeRows(tasks),
    checkBudgets,
    addCharges,
    readObjects(inbox, "attachments"),
    readObjects(results, "work", "tracks"),
    writeObjects(results, "tracks"),
    deleteObjects(results, "tracks"),
    readKeys("music"),
  ],
});

const trust = {
  Principal: { Service: "states.amazonaws.com" },
  Condition: { ArnEquals: { "aws:SourceArn": machineArn }, StringEquals: { "aws:SourceAccount": accountId } },
};

// SST's component cannot express a loop, and its role may start any state machine.
export const machine = new aws.sfn.StateMachine("Music", {
  name: machineName,
  type: "STANDARD",
  roleArn: defineRole("music", trust, [allow(["lambda:InvokeFunction"], [step.arn])]),
  definition: $jsonStringify(step.arn.apply(musicMachine)),
});
