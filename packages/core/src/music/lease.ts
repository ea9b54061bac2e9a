import { errorFacts, type Telemetry } from "../telemetry.ts";
import { changeTask, type Sent, type TaskRow, type TaskTable } from "./task-row.ts";
import { awaits } from "./transitions.ts";

export interface LeaseServices {
  tasks: TaskTable;
  telemetry: Telemetry;
  /** How long a sender may be silent before it counts as dead. */
  leaseMs: number;
}

/** Shows that a request's sender is alive. `signal` aborts once the task waits for it no more, as after a cancel. */
export function holdLease(
  task: TaskRow,
  sent: Sent,
  { tasks, telemetry, leaseMs }: LeaseServices,
): AsyncDisposable & { signal: AbortSignal } {
  const lost = new AbortController();
  let known = task;
  let renewal: Promise<void> | undefined;

  async function renew(): Promise<void> {
    try {
      known = await changeTask(tasks, known, (row) =>
        awaits(row, sent) ? { ...row, sent: { ...sent, leaseUntil: Date.now() + leaseMs } } : undefined,
      );
      if (!awaits(known, sent)) lost.abort();
    } catch (error) {
      telemetry.warn("A music lease was not renewed", { taskId: task.taskId, ...errorFacts(error) });
    }
    renewal = undefined;
  }

  const timer = setInterval(() => {
    renewal ??= renew();
  }, leaseMs / 3);
  return {
    signal: lost.signal,
    async [Symbol.asyncDispose]() {
      clearInterval(timer);
      await renewal;
    },
  };
}
