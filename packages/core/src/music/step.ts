import { musicVendorOf } from "../catalog.ts";
import { isActive } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import { conclude } from "./conclude.ts";
import { poll, stopJob } from "./jobs.ts";
import { findTracks } from "./saved-tracks.ts";
import type { StepServices } from "./step-services.ts";
import { submit } from "./submit.ts";
import type { Sent, TaskRow } from "./task-row.ts";

export type Next = { next: "submit" | "done" } | { next: "poll"; waitSeconds: number };

const maxWaitMs = 15_000;

/** Does the one thing that a task's row calls for. It may be repeated, or run twice at once, at any point. */
export async function stepTask(taskId: string, services: StepServices): Promise<Next> {
  let task = await services.tasks.get(taskId);
  if (!task) return { next: "done" };
  if (isActive(task)) task = await (task.sent ? resume(task, task.sent, services) : submit(task, services));
  if (!isActive(task)) {
    // This step, or a try of it that died, may have saved a track after the erasure.
    if (task.erasedAt) await services.tracks.erase?.(taskId);
    if (task.sent) await stopJob(task, task.sent, services);
    return { next: "done" };
  }
  return task.sent ? { next: "poll", waitSeconds: waitSeconds(task, task.sent, services) } : { next: "submit" };
}

/** Takes up a request that is on record. It is never sent again. */
async function resume(task: TaskRow, sent: Sent, services: StepServices): Promise<TaskRow> {
  if (sent.job) return poll(task, sent, services);
  const isSenderAlive = sent.leaseUntil > services.now();
  if (musicVendorOf(task.model, services.catalog)?.music.isPolled)
    return isSenderAlive ? task : poll(task, sent, services);
  const saved = await findTracks(task, services.tracks);
  if (!saved && isSenderAlive) return task;
  const lost = "Its reply was lost in a crash. The request may have been paid for, so it was not sent again.";
  return conclude(task, sent, saved ?? new Failure("crashed", lost), services);
}

/** Waits grow with the job's age, which keeps even the longest execution's history short. */
function waitSeconds({ model }: TaskRow, { startedAt, deadline }: Sent, services: StepServices): number {
  const now = services.now();
  const grownMs = Math.min((now - startedAt) / 10, maxWaitMs);
  const plugin = services.config.music.plugins[musicVendorOf(model, services.catalog)?.id ?? ""];
  const waitMs = Math.min(Math.max(plugin?.pollIntervalMs ?? 0, grownMs), deadline - now);
  return Math.max(Math.ceil(waitMs / 1000), 1);
}
