import type { EventBus } from "../events/envelope.ts";
import { sendOwed } from "../storage/due.ts";
import type { Ledger } from "../usage/ledger.ts";
import { startExecution } from "./executions.ts";
import type { Executions } from "./ports.ts";
import { type TaskRow, type TaskServices, taskUpdater } from "./task-row.ts";

export interface TaskOutboxServices extends TaskServices {
  bus: EventBus;
  executions: Executions;
  ledger: Ledger;
}

/** A task owes its execution at first, and its charges and events later. */
export function announceTask(task: TaskRow, services: TaskOutboxServices): Promise<void> {
  const { bus, executions, ledger } = services;
  return sendOwed(task, {
    update: taskUpdater(services),
    idOf: ({ id }) => id,
    send(owed) {
      if (owed.type === "charge") return ledger.add(owed.charge);
      return owed.type === "event"
        ? bus.publish(owed.detailType, owed.detail)
        : startExecution(owed.id, task, executions);
    },
  });
}
