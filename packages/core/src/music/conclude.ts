import { Failure } from "../failure.ts";
import { addCharges } from "./charges.ts";
import type { StepServices } from "./step-services.ts";
import { changeTask, type Sent, type TaskRow } from "./task-row.ts";
import { attemptFailed, awaits, type Saved, succeeded } from "./transitions.ts";

/** A late outcome is dropped: the task has been cancelled, or has gone on without it. */
export async function conclude(
  task: TaskRow,
  sent: Sent,
  outcome: Saved | Failure,
  services: StepServices,
): Promise<TaskRow> {
  const latest = await changeTask(
    task,
    (row) => {
      if (!awaits(row, sent)) return undefined;
      return outcome instanceof Failure ? attemptFailed(row, outcome, services) : succeeded(row, outcome, services);
    },
    services,
  );
  const attempt = latest.attempts[task.attempts.length];
  if (attempt && attempt.reason !== "cancelled") {
    services.telemetry.attempt("music", attempt, { taskId: task.taskId });
  }
  await addCharges(latest, services.ledger);
  return latest;
}

export function timedOut({ startedAt, deadline }: Sent, lastFault?: Failure): Failure {
  const advice = lastFault ? `The last poll failed: ${lastFault.message}` : "Raise timeoutMs to wait longer.";
  return new Failure("timeout", `There was no track within ${(deadline - startedAt) / 1000} s. ${advice}`);
}
