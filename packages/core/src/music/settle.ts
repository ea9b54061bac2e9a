import type { EventBus } from "../events/envelope.ts";
import type { Executions } from "./ports.ts";
import { changeTask, type TaskRow, type TaskTable } from "./task-row.ts";

export interface SettleServices {
  tasks: TaskTable;
  bus: EventBus;
  executions: Executions;
}

/** Sends what a task owes, and only then strikes it off. A crash in between leads to a repeat, never to a loss. */
export async function sendOwed(task: TaskRow, { tasks, bus, executions }: SettleServices): Promise<void> {
  let known = task;
  for (const owed of task.owed) {
    await (owed.type === "event" ? bus.publish(owed.detailType, owed.detail) : executions.start(owed.id, task.taskId));
    known = await changeTask(tasks, known, (row) => {
      const rest = row.owed.filter(({ id }) => id !== owed.id);
      return rest.length < row.owed.length ? { ...row, owed: rest } : undefined;
    });
  }
}
