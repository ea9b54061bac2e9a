import { isActive } from "@mediabus/core/events/music-task";
import { deadlineSlackMs } from "@mediabus/core/music/new-task";
import { announceTask } from "@mediabus/core/music/outbox";
import type { Executions } from "@mediabus/core/music/ports";
import { type Next, stepTask } from "@mediabus/core/music/step";
import type { StepServices } from "@mediabus/core/music/step-services";
import { sweepTask } from "@mediabus/core/music/sweep";
import { changeTask } from "@mediabus/core/music/task-row";
import { catalog } from "../catalog.ts";
import { musicConnector } from "../connect-music.ts";
import { tracksOf } from "./buckets.ts";
import { inBackground, reportTo, type Setting } from "./setting.ts";
import type { Store } from "./store.ts";

/** Renewals are what notice a cancel. */
const leaseMs = 3000;

export interface TaskRunner {
  steps: StepServices;
  /** Resolves once the task has ended and its job at a vendor has been stopped. */
  execute(taskId: string): Promise<void>;
  /** Takes up what the last process left unfinished. */
  resume(): Promise<void>;
  sweep(): void;
  /** Each may be a call that is being paid for. */
  stepsUnderWay(): Promise<unknown>[];
}

/** What the stack's functions and its state machine do for tasks, in one process. */
export function runTasks(
  { store, config, env, telemetry, bus, stopping, queueing }: Setting,
  own?: Partial<StepServices>,
): TaskRunner {
  const { tables, objects, tasks, ledger } = store;
  const steps: StepServices = {
    ...{ config, catalog, telemetry, tasks, ledger, leaseMs, now: Date.now },
    tracks: tracksOf(objects),
    connect: musicConnector({ config, keys: async () => env, env, warn: telemetry.warn }),
    fetchImage: async (image) => ({ ...image, path: (await store.copyToDisk(image)).path }),
    ...own,
  };
  const underWay = new Set<Promise<Next>>();
  async function step(taskId: string): Promise<Next> {
    await queueing?.whenReady();
    if (stopping?.aborted) return { next: "done" };
    const next = stepTask(taskId, steps);
    underWay.add(next);
    return next.finally(() => underWay.delete(next));
  }
  // One that breaks off is forgotten, so the sweeper starts it again until the task's deadline.
  const running = new Map<string, Promise<void>>();
  function execute(taskId: string, name = taskId): Promise<void> {
    const execution = running.get(name) ?? runToEnd(taskId, step, store).finally(() => running.delete(name));
    running.set(name, execution);
    return execution;
  }
  const executions: Executions = {
    async start(name, taskId) {
      if (running.has(name)) return "taken";
      execute(taskId, name).catch(reportTo(telemetry));
      return "started";
    },
    statusOf: async (name) => (running.has(name) ? "running" : "unknown"),
  };
  const services = { ...steps, bus, executions };
  tables.tasks.watch((task) => task.owed.length > 0 && inBackground(telemetry, () => announceTask(task, services)));
  function sweep(): void {
    for (const { taskId } of tables.tasks.where("row->>'dueAt' <= ?", new Date().toISOString())) {
      inBackground(telemetry, () => sweepTask(taskId, services));
    }
  }
  return {
    steps,
    execute,
    async resume() {
      // A track may have been paid for and made while no server ran, so even an overdue task gets time to fetch it.
      const deadlineAt = new Date(Date.now() + deadlineSlackMs).toISOString();
      for (const task of tables.tasks.where("row->>'dueAt' IS NOT NULL AND row->>'deadlineAt' < ?", deadlineAt)) {
        await changeTask(task, (row) => (isActive(row) ? { ...row, deadlineAt } : undefined), steps);
      }
      sweep();
    },
    sweep,
    stepsUnderWay: () => [...underWay],
  };
}

async function runToEnd(
  taskId: string,
  takeStep: (taskId: string) => Promise<Next>,
  { tables, nextChange }: Store,
): Promise<void> {
  const isUnderWay = (): boolean => isActive(tables.tasks.get(taskId) ?? { state: "failed" });
  for (let step = await takeStep(taskId); step.next !== "done"; step = await takeStep(taskId)) {
    if (step.next !== "poll") continue;
    // A cancel ends the wait, so that the vendor's job is stopped at once.
    const waited = AbortSignal.timeout(step.waitSeconds * 1000);
    while (!waited.aborted && isUnderWay()) await nextChange(taskId, waited);
  }
}
