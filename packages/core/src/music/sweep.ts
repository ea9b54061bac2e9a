import type { Catalog } from "../catalog.ts";
import { isActive } from "../events/music-task.ts";
import { hasCome, sweepRow } from "../storage/due.ts";
import type { Telemetry } from "../telemetry.ts";
import { deliveryRequested } from "./delivery.ts";
import { executionStatus, startExecution } from "./executions.ts";
import { announceTask, type TaskOutboxServices } from "./outbox.ts";
import type { TrackStore } from "./ports.ts";
import { findTracks } from "./saved-tracks.ts";
import { changeTask, type TaskRow } from "./task-row.ts";
import { awaits, interrupted, succeeded } from "./transitions.ts";

export interface SweepServices extends TaskOutboxServices {
  catalog: Catalog;
  tracks: TrackStore;
  telemetry: Telemetry;
}

const endings = {
  deadline: ["failed", "The task did not end in time. Look at its execution and the music step's logs."],
  crashed: ["failed", "The task's execution failed. Look at its history and the music step's logs."],
  cancelled: ["cancelled", "The task's execution was stopped."],
} as const;

export async function sweepTask(taskId: string, services: SweepServices): Promise<void> {
  await sweepRow(
    await services.tasks.get(taskId),
    {
      isOverdue: (task) => isActive(task) && hasCome(task.deadlineAt, services.now()),
      close: (task) => close(task, "deadline", services),
      sendOwed: (task) => announceTask(task, services),
      nudge: (task) => (isActive(task) ? checkExecution(task, services) : askForDelivery(task, services)),
    },
    services,
  );
}

async function askForDelivery(task: TaskRow, services: SweepServices): Promise<void> {
  const isUnreported = (row: TaskRow): boolean => hasCome(row.deliveryDueAt, services.now());
  await changeTask(
    task,
    (row) => (isUnreported(row) ? deliveryRequested(row, "noReport", "noReport") : undefined),
    services,
  );
}

async function checkExecution(task: TaskRow, services: SweepServices): Promise<void> {
  const status = await executionStatus(task, services.executions);
  // A new execution may not show yet, and starting it twice does no harm.
  if (status === "unknown") await startExecution(task.taskId, task, services.executions);
  else if (status !== "running") await close(task, status === "stopped" ? "cancelled" : "crashed", services);
}

async function close(task: TaskRow, reason: keyof typeof endings, services: SweepServices): Promise<void> {
  const [state, message] = endings[reason];
  if (reason === "deadline") services.telemetry.count("DeadlinesPassed");
  const saved = await findTracks(task, services.tracks);
  const closed = await changeTask(
    task,
    (row) => {
      if (saved && task.sent && awaits(row, task.sent)) return succeeded(row, saved, services);
      return isActive(row) ? interrupted(row, state, { reason, message }, services) : undefined;
    },
    services,
  );
  services.telemetry.warn("A music task had no execution to end it", { taskId: task.taskId, state: closed.state });
}
