import { announceTask, type TaskOutboxServices } from "@mediabus/core/music/outbox";
import { TaskRow } from "@mediabus/core/music/task-row";
import { bus } from "../aws/event-bus.ts";
import { usageTable } from "../aws/usage-table.ts";
import { executions } from "./executions.ts";
import { taskStore } from "./task-table.ts";

export const taskOutboxServices: TaskOutboxServices = {
  tasks: taskStore,
  bus,
  executions,
  ledger: usageTable,
  now: () => Date.now(),
};

/** Goes by the row as it is now, so that a stream record that comes late or twice repeats nothing. */
export async function announceLatest(image: Record<string, unknown>): Promise<void> {
  const task = await taskStore.get(TaskRow.shape.taskId.parse(image.taskId));
  if (task) await announceTask(task, taskOutboxServices);
}
