import type { EventBus } from "../events/envelope.ts";
import { sendOwed } from "../storage/due.ts";
import type { Executions } from "./ports.ts";
import { type TaskRow, type TaskServices, taskUpdater } from "./task-row.ts";

export interface TaskOutboxServices extends TaskServices {
  bus: EventBus;
  executions: Executions;
}

/** A task owes its execution at first, and its events later. */
export function announceTask(task: TaskRow, services: TaskOutboxServices): Promise<void> {
  const { bus, executions } = services;
  return sendOwed(task, {
    update: taskUpdater(services),
    idOf: ({ id }) => id,
    send: (owed) =>
      owed.type === "event" ? bus.publish(owed.detailType, owed.detail) : executions.start(owed.id, task.taskId),
  });
}
