import { sweepTask } from "@mediabus/core/music/sweep";
import { dueKeys } from "../aws/dynamo-table.ts";
import { sweepEach } from "../aws/sweep-each.ts";
import { telemetry } from "../aws/telemetry.ts";
import { settleServices } from "./settle-task.ts";
import { tasksTableName } from "./task-table.ts";
import { trackStore } from "./track-store.ts";

const services = { ...settleServices, tracks: trackStore, telemetry };

export function sweepTasks(): Promise<void> {
  return sweepEach(dueKeys(tasksTableName, "taskId", Date.now()), "taskId", (taskId) => sweepTask(taskId, services));
}
