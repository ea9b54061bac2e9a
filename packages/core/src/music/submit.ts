import { randomUUID } from "node:crypto";
import { isActive } from "../events/music-task.ts";
import { Failure, orFailure } from "../failure.ts";
import type { LocalFile } from "../files.ts";
import { Lease } from "../storage/lease.ts";
import { errorFacts } from "../telemetry.ts";
import { budgetRefusal } from "../usage/budget.ts";
import { addCharges, musicPricing } from "./charges.ts";
import { conclude, timedOut } from "./conclude.ts";
import { setAside } from "./holds.ts";
import { jobCallTime, passingFaults, stopJob } from "./jobs.ts";
import type { MusicAdapter, Order } from "./ports.ts";
import { saveTracks } from "./saved-tracks.ts";
import type { StepServices } from "./step-services.ts";
import { changeTask, type Sent, type TaskRow, taskUpdater } from "./task-row.ts";
import { awaits, passedOver, type Saved, sending } from "./transitions.ts";

/** Records the paid request of the task's current candidate, and then sends it. */
export async function submit(waiting: TaskRow, services: StepServices): Promise<TaskRow> {
  const isWaiting = (row: TaskRow): boolean =>
    isActive(row) && !row.sent && row.attempts.length === waiting.attempts.length;
  const pricing = musicPricing(waiting.model, services);
  // The step before this one may have died between storing a charge and adding it.
  await addCharges(waiting, services.ledger);
  const overBudget = await budgetRefusal(waiting.context.tenant, pricing?.price, services, (account, price) =>
    setAside(waiting, account, price, services),
  );
  if (overBudget)
    return changeTask(waiting, (row) => (isWaiting(row) ? passedOver(row, overBudget, services) : undefined), services);

  // Whatever else can go wrong comes before the record, while a retry still costs nothing.
  const id = randomUUID();
  const ready = await orFailure(prepare(waiting, id, services));
  const startedAt = services.now();
  const deadline = startedAt + (waiting.applied.timeoutMs ?? 0);
  const sent = { id, startedAt, deadline, leaseUntil: startedAt + services.leaseMs, pricing };
  const task = await changeTask(waiting, (row) => (isWaiting(row) ? sending(row, sent) : undefined), services);
  if (!awaits(task, sent)) return task;
  if (ready instanceof Failure) return conclude(task, sent, ready, services);

  const reply = await send(task, sent, ...ready, services);
  if (!("job" in reply)) return conclude(task, sent, reply, services);
  const accepted = { ...sent, job: reply.job };
  const latest = await changeTask(
    task,
    (row) => (row.sent?.id === id ? { ...row, sent: accepted } : undefined),
    services,
  );
  if (latest.sent?.id !== id && latest.state !== "succeeded") await stopJob(task, accepted, services);
  return latest;
}

async function prepare(
  { model, request, applied }: TaskRow,
  id: string,
  services: StepServices,
): Promise<[MusicAdapter, Order]> {
  const adapter = await services.connect(model);
  const { instrumental, durationSeconds } = applied;
  const images: LocalFile[] = [];
  for (const image of request.images) images.push(await services.fetchImage(image));
  const lyrics = applied.lyrics ? request.lyrics : undefined;
  return [adapter, { id, prompt: request.prompt, lyrics, instrumental, durationSeconds, images }];
}

async function send(
  task: TaskRow,
  sent: Sent,
  adapter: MusicAdapter,
  order: Order,
  services: StepServices,
): Promise<Saved | { job: string } | Failure> {
  const lease = leaseOn(task, sent, services);
  await using _renewal = lease.keepAlive((error) =>
    services.telemetry.warn("A music lease was not renewed", { taskId: task.taskId, ...errorFacts(error) }),
  );
  const timeoutMs = sent.deadline - sent.startedAt;
  const callMs = adapter.jobs ? jobCallTime(timeoutMs) : timeoutMs;
  const timeout = AbortSignal.timeout(callMs);
  // A server goes on to queue a job whose sender has hung up, and a stop that comes before that finds nothing.
  const hangUp = adapter.jobs ? delayed(lease.signal, services.cancelGraceMs ?? callMs) : lease.signal;
  const reply = await orFailure(adapter.submit(order, AbortSignal.any([timeout, hangUp]), lease.signal));
  if (!(reply instanceof Failure)) return "job" in reply ? reply : await saveTracks(task, reply, services.tracks);
  // The server may have taken the job, and only its answer was lost.
  if (adapter.jobs && passingFaults.includes(reply.reason)) await stopJob(task, sent, services);
  return timeout.aborted && callMs >= timeoutMs ? timedOut(sent) : reply;
}

function delayed(signal: AbortSignal, ms: number): AbortSignal {
  const later = new AbortController();
  signal.addEventListener("abort", () => setTimeout(() => later.abort(), ms).unref());
  return later.signal;
}

/** Shows that a request's sender is alive. It is lost once the task waits for it no more, as after a cancel. */
function leaseOn(task: TaskRow, sent: Sent, services: StepServices): Lease<TaskRow> {
  return new Lease(task, sent.leaseUntil, {
    durationMs: services.leaseMs,
    now: services.now,
    update: taskUpdater(services),
    isOurs: (row) => awaits(row, sent),
    extended: (row, leaseUntil) => ({ ...row, sent: { ...sent, leaseUntil } }),
  });
}
