import { setTimeout as sleep } from "node:timers/promises";
import {
  TransactionCanceledException,
  TransactionConflictException,
  TransactionInProgressException,
  TransactWriteItemsCommand,
} from "@aws-sdk/client-dynamodb";
import type { TaskStore } from "@mediabus/core/music/ports";
import { SessionRow, TaskRow } from "@mediabus/core/music/task-row";
import { dynamoIndex } from "../aws/dynamo-index.ts";
import { dynamo, dynamoTable, passingCodes, swapPut } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

export const tasksTableName = setting("TASKS_TABLE");

export const taskIndex = dynamoIndex(tasksTableName, "taskId", {
  state: "byState",
  sessionKey: "bySession",
  tenant: "byTenant",
});

const keyOf = (taskId: string): object => ({ taskId });
const tasks = dynamoTable(tasksTableName, TaskRow, keyOf);

const raceCodes = ["ConditionalCheckFailed", ...passingCodes];
const maxBackOffMs = 100;

export const taskStore: TaskStore = {
  get: tasks.get,
  getSession: dynamoTable(tasksTableName, SessionRow, keyOf).get,
  swap: (previous, next) => tasks.swap(previous, next).catch(lostRace),
  createInSession(task, previous, next) {
    const puts = [swapPut(tasksTableName, undefined, task), swapPut(tasksTableName, previous, next)];
    const transaction = new TransactWriteItemsCommand({ TransactItems: puts.map((Put) => ({ Put })) });
    return dynamo.send(transaction).then(() => true, lostRace);
  },
};

/** Racing transactions can all lose, so each waits a random while before its caller reads again. */
async function lostRace(error: unknown): Promise<false> {
  const isRace =
    error instanceof TransactionConflictException ||
    error instanceof TransactionInProgressException ||
    (error instanceof TransactionCanceledException &&
      (error.CancellationReasons ?? []).every(({ Code = "None" }) => raceCodes.includes(Code)));
  if (!isRace) throw error;
  return sleep(Math.random() * maxBackOffMs, false);
}
