import { setTimeout as sleep } from "node:timers/promises";
import type { Operation } from "@mediabus/core/api/envelope";
import { isActive } from "@mediabus/core/events/music-task";
import { keysSetIn } from "@mediabus/core/keys";
import { deadlineSlackMs } from "@mediabus/core/music/new-task";
import { taskOperations } from "@mediabus/core/music/operations";
import { announceTask } from "@mediabus/core/music/outbox";
import type { Executions } from "@mediabus/core/music/ports";
import { stepTask } from "@mediabus/core/music/step";
import type { StepServices } from "@mediabus/core/music/step-services";
import { sweepTask } from "@mediabus/core/music/sweep";
import { changeTask } from "@mediabus/core/music/task-row";
import { catalog } from "../catalog.ts";
import { musicConnector } from "../connect-music.ts";
import { inboxImageSource } from "../image-source.ts";
import { fileInPlace, tracksOf } from "./buckets.ts";
import { noBus, type Setting } from "./setting.ts";

/** Renewals are what notice a cancel. */
const leaseMs = 3000;

export interface TaskRunner {
  operations: Record<string, Operation>;
  /** Takes up what the last process left unfinished. */
  resume(): Promise<void>;
  sweep(): void;
}

/** What the stack's functions and its state machine do for tasks, in one process. */
export function runTasks({ folder, config, env, telemetry, inBackground }: Setting): TaskRunner {
  const { tables, objects, tasks, ledger } = folder;
  const steps: StepServices = {
    ...{ config, catalog, telemetry, tasks, ledger, leaseMs, now: Date.now },
    tracks: tracksOf(objects),
    connect: musicConnector({ config, keys: async () => env, env, warn: telemetry.warn }),
    fetchImage: async (image) => ({ ...image, path: (await fileInPlace(objects, image)).path }),
  };
  const services = { ...steps, bus: noBus, executions: loops(steps, inBackground) };
  tables.tasks.watch((task) => task.owed.length > 0 && inBackground(() => announceTask(task, services)));
  function sweep(): void {
    for (const { taskId } of tables.tasks.where("row->>'dueAt' <= ?", new Date().toISOString())) {
      inBackground(() => sweepTask(taskId, services));
    }
  }
  return {
    operations: taskOperations({
      ...steps,
      tasks,
      keyNames: keysSetIn(env),
      taskIndex: tables.tasks.readIndex,
      images: inboxImageSource(config, env, folder),
      waitForEnd: async (task) => task,
    }),
    async resume() {
      // A track may have been paid for and made while no server ran, so even an overdue task gets time to fetch it.
      const deadlineAt = new Date(Date.now() + deadlineSlackMs).toISOString();
      for (const task of tables.tasks.where("row->>'dueAt' IS NOT NULL AND row->>'deadlineAt' < ?", deadlineAt)) {
        await changeTask(task, (row) => (isActive(row) ? { ...row, deadlineAt } : undefined), steps);
      }
      sweep();
    },
    sweep,
  };
}

/** One that breaks off is forgotten, so the sweeper starts it again until the task's deadline. */
function loops(steps: StepServices, inBackground: Setting["inBackground"]): Executions {
  const running = new Set<string>();
  async function runToEnd(taskId: string): Promise<void> {
    for (;;) {
      const step = await stepTask(taskId, steps);
      if (step.next === "done") return;
      if (step.next === "poll") await sleep(step.waitSeconds * 1000, undefined, { ref: false });
    }
  }
  return {
    async start(name, taskId) {
      if (running.has(name)) return "taken";
      running.add(name);
      inBackground(() => runToEnd(taskId).finally(() => running.delete(name)));
      return "started";
    },
    statusOf: async (name) => (running.has(name) ? "running" : "unknown"),
  };
}
