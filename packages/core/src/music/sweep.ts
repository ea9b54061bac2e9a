import type { Catalog } from "../catalog.ts";
import { isActive } from "../events/music-task.ts";
import type { Telemetry } from "../telemetry.ts";
import { deliveryRequested } from "./delivery.ts";
import type { TrackStore } from "./ports.ts";
import { findTracks } from "./saved-tracks.ts";
import { type SettleServices, sendOwed } from "./settle.ts";
import { changeTask, type TaskRow } from "./task-row.ts";
import { awaits, interrupted, succeeded } from "./transitions.ts";

export interface SweepServices extends SettleServices {
  catalog: Catalog;
  tracks: TrackStore;
  telemetry: Telemetry;
}

const endings = {
  deadline: ["failed", "The task did not end in time. Look at its execution and the music step's logs."],
  crashed: ["failed", "The task's execution failed. Look at its history and the music step's logs."],
  cancelled: ["cancelled", "The task's execution was stopped."],
} as const;

/** Looks at a task that is due: ends it if nothing else will, and sends what the outbox has not. */
export async function sweepTask(taskId: string, services: SweepServices): Promise<void> {
  const task = await services.tasks.get(taskId);
  if (!task || !hasCome(task.dueAt)) return;
  if (isActive(task) && hasCome(task.deadlineAt)) {
    services.telemetry.count("DeadlinesPassed");
    await close(task, "deadline", services);
  } else if (task.owed.length > 0) {
    services.telemetry.count("OverdueEvents");
    await sendOwed(task, services);
  } else if (isActive(task)) {
    await checkExecution(task, services);
  } else {
    await changeTask(services.tasks, task, (row) =>
      hasCome(row.deliveryDueAt) ? deliveryRequested(row, "noReport", "noReport") : undefined,
    );
  }
}

async function checkExecution(task: TaskRow, services: SweepServices): Promise<void> {
  const status = await services.executions.statusOf(task.taskId);
  // A new execution may not show yet, and starting it twice does no harm.
  if (status === "unknown") await services.executions.start(task.taskId, task.taskId);
  else if (status !== "running") await close(task, status === "stopped" ? "cancelled" : "crashed", services);
}

async function close(task: TaskRow, reason: keyof typeof endings, services: SweepServices): Promise<void> {
  const [state, message] = endings[reason];
  const saved = await findTracks(task, services.tracks);
  const closed = await changeTask(services.tasks, task, (row) => {
    if (saved && task.sent && awaits(row, task.sent)) return succeeded(row, saved);
    return isActive(row) ? interrupted(row, state, { reason, message }, services.catalog) : undefined;
  });
  services.telemetry.warn("A music task had no execution to end it", { taskId: task.taskId, state: closed.state });
}

function hasCome(time: string | undefined): boolean {
  return time !== undefined && Date.parse(time) <= Date.now();
}
