import type { Attempt } from "../attempt.ts";
import { type Catalog, musicVendorOf } from "../catalog.ts";
import { isActive, type Track } from "../events/music-task.ts";
import { shorten } from "../text.ts";
import { billOf, chargesOwedBy } from "./charges.ts";
import { completionEvent } from "./owed-events.ts";
import type { Sent, TaskRow } from "./task-row.ts";

// A task's life as pure changes of its row. `changeTask` makes each of them atomic.

type TaskError = NonNullable<TaskRow["error"]>;

interface Services {
  catalog: Catalog;
  now(): number;
}

export interface Saved extends Pick<Attempt, "usage"> {
  tracks: Track[];
  lyrics?: string;
}

const maxMessageChars = 500;

/** Whether the task still waits for the outcome of this request. */
export function awaits(task: TaskRow, sent: Pick<Sent, "id">): boolean {
  return isActive(task) && task.sent?.id === sent.id;
}

/** Passes over the candidates that cannot serve and turns to the next that can, or fails if there is none. */
export function turnedToNext(task: TaskRow, services: Services): TaskRow {
  const [next, ...candidates] = task.candidates;
  if (!next) return ended(task, "failed", services, errorOf(task.attempts));
  if (!next.skip) return { ...task, model: next.model, ...next.settings };
  const skipped: Attempt = { model: next.model, outcome: "skipped", ...next.skip, durationMs: 0 };
  return turnedToNext({ ...task, candidates, attempts: [...task.attempts, skipped] }, services);
}

export function passedOver(task: TaskRow, skip: TaskError, services: Services): TaskRow {
  return turnedToNext({ ...task, candidates: [{ model: task.model, skip }, ...task.candidates.slice(1)] }, services);
}

export function sending(task: TaskRow, sent: Sent): TaskRow {
  // A step is running, so the execution is owed no longer.
  return { ...task, state: "running", sent, owed: chargesOwedBy(task) };
}

export function succeeded(task: TaskRow, { tracks, lyrics, usage }: Saved, services: Services): TaskRow {
  const seconds = task.context.deliveryTimeoutSeconds;
  const deliveryDueAt = seconds ? new Date(services.now() + seconds * 1000).toISOString() : undefined;
  const done = concluded({ ...task, tracks }, { outcome: "ok", usage }, services);
  return ended({ ...done, lyrics, delivery: "pending", deliveryDueAt }, "succeeded", services);
}

export function attemptFailed(
  task: TaskRow,
  { reason, message, usage }: TaskError & Pick<Attempt, "usage">,
  services: Services,
): TaskRow {
  const isFirstTry = task.attempts.every(({ model }) => model !== task.model);
  const triesAgain =
    reason === "empty" && isFirstTry && musicVendorOf(task.model, services.catalog)?.music.retriesEmpty;
  const failed = concluded(
    task,
    { outcome: "failed", reason, message: shorten(message, maxMessageChars), usage },
    services,
  );
  return turnedToNext({ ...failed, candidates: task.candidates.slice(triesAgain ? 0 : 1) }, services);
}

/** Ends a task from outside its execution. A job that it may have left running is owed a step that stops it. */
export function interrupted(
  task: TaskRow,
  state: "failed" | "cancelled",
  error: TaskError,
  services: Services,
): TaskRow {
  if (!task.sent) return ended(task, state, services, error);
  const row = ended(concluded(task, { outcome: "failed", ...error }, services), state, services, error);
  if (!musicVendorOf(task.model, services.catalog)?.music.isPolled) return row;
  return { ...row, sent: task.sent, owed: [...row.owed, { type: "execution", id: `${task.taskId}-stop-job` }] };
}

/** Nothing if the task has ended already. */
export function cancelled(task: TaskRow, services: Services): TaskRow | undefined {
  const error = { reason: "cancelled", message: "The task was cancelled." };
  return isActive(task) ? interrupted(task, "cancelled", error, services) : undefined;
}

function concluded(task: TaskRow, outcome: Omit<Attempt, "model" | "durationMs">, services: Services): TaskRow {
  const durationMs = task.sent ? Math.max(services.now() - task.sent.startedAt, 0) : 0;
  const bill = billOf(task, outcome, services.now());
  const attempt = { model: task.model, ...outcome, durationMs, ...(bill && { costUsd: bill.costUsd }) };
  const owed = bill ? [...task.owed, bill.owed] : task.owed;
  return { ...task, sent: undefined, attempts: [...task.attempts, attempt], owed };
}

/** The only way to an end, so that no task ends without owing its event. */
function ended(
  task: TaskRow,
  state: "succeeded" | "failed" | "cancelled",
  services: Services,
  error?: TaskError,
): TaskRow {
  const row = { ...task, state, error, candidates: [], endedAt: new Date(services.now()).toISOString() };
  return { ...row, owed: [...chargesOwedBy(task), completionEvent(row)] };
}

/** Gives every attempt, under the reason of the last that was really made. */
export function errorOf(attempts: Pick<Attempt, "model" | "outcome" | "reason" | "message">[]): TaskError {
  const telling =
    attempts.findLast(({ outcome }) => outcome === "failed") ??
    attempts.find(({ reason }) => reason === "budget") ??
    attempts[0];
  const lines = attempts.map(({ model, reason, message }) => `${model} (${reason}): ${message}`);
  return { reason: telling?.reason ?? "noModel", message: lines.join("\n") };
}
