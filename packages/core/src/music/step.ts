import { randomUUID } from "node:crypto";
import { type Catalog, musicVendorOf } from "../catalog.ts";
import type { Config } from "../config.ts";
import { isActive } from "../events/music-task.ts";
import { Failure, orFailure, type Reason } from "../failure.ts";
import type { LocalFile } from "../files.ts";
import { Lease } from "../storage/lease.ts";
import { errorFacts, type Telemetry } from "../telemetry.ts";
import type { Music, MusicAdapter, Order, TrackStore } from "./ports.ts";
import { findTracks, saveTracks } from "./saved-tracks.ts";
import { changeTask, type PinnedImage, type Sent, type TaskRow, type TaskServices, taskUpdater } from "./task-row.ts";
import { attemptFailed, awaits, type Saved, sending, succeeded } from "./transitions.ts";

export interface StepServices extends TaskServices {
  telemetry: Telemetry;
  /** How long a sender may be silent before it counts as dead. */
  leaseMs: number;
  /** How long after a cancel to wait for a server that is still taking the job. Default: as long as the call may take. */
  cancelGraceMs?: number;
  config: Config;
  catalog: Catalog;
  tracks: TrackStore;
  /** Throws a `Failure` if the model can no longer be used. */
  connect(model: string): Promise<MusicAdapter>;
  /** Throws a `Failure` if the image is gone. */
  fetchImage(image: PinnedImage): Promise<LocalFile>;
}

export type Next = { next: "submit" | "done" } | { next: "poll"; waitSeconds: number };

const passingFaults: Reason[] = ["unavailable", "rateLimit", "timeout"];
const maxWaitMs = 15_000;
/** How long one call about a job may take. Even the last poll gets time to fetch a finished track. */
const jobCallMs = { min: 10_000, max: 120_000 };
const stopTimeoutMs = 10_000;

/** Does the one thing that a task's row calls for. It may be repeated, or run twice at once, at any point. */
export async function stepTask(taskId: string, services: StepServices): Promise<Next> {
  let task = await services.tasks.get(taskId);
  if (!task) return { next: "done" };
  if (isActive(task)) task = await (task.sent ? resume(task, task.sent, services) : submit(task, services));
  if (!isActive(task)) {
    if (task.sent) await stopJob(task, task.sent, services);
    return { next: "done" };
  }
  return task.sent ? { next: "poll", waitSeconds: waitSeconds(task.sent, services) } : { next: "submit" };
}

async function submit(waiting: TaskRow, services: StepServices): Promise<TaskRow> {
  // Whatever else can go wrong comes before the record, while a retry still costs nothing.
  const id = randomUUID();
  const ready = await orFailure(prepare(waiting, id, services));
  const startedAt = services.now();
  const deadline = startedAt + (waiting.applied.timeoutMs ?? 0);
  const sent = { id, startedAt, deadline, leaseUntil: startedAt + services.leaseMs };
  const task = await changeTask(
    waiting,
    (row) =>
      isActive(row) && !row.sent && row.attempts.length === waiting.attempts.length ? sending(row, sent) : undefined,
    services,
  );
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

function jobCallTime(leftMs: number): number {
  return Math.min(Math.max(leftMs, jobCallMs.min), jobCallMs.max);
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

async function poll(task: TaskRow, sent: Sent, services: StepServices): Promise<TaskRow> {
  const music = await orFailure(askForMusic(task, sent, services));
  if (music && !(music instanceof Failure)) {
    return conclude(task, sent, await saveTracks(task, music, services.tracks), services);
  }
  const isPending = !music || passingFaults.includes(music.reason);
  if (isPending && services.now() < sent.deadline) return task;
  await stopJob(task, sent, services);
  // An earlier poll may have saved the tracks and then died.
  const saved = await findTracks(task, services.tracks);
  return conclude(task, sent, saved ?? (isPending ? timedOut(sent, music) : music), services);
}

async function askForMusic(task: TaskRow, sent: Sent, services: StepServices): Promise<Music | undefined> {
  const { jobs } = await services.connect(task.model);
  return jobs?.poll(sent.job ?? sent.id, AbortSignal.timeout(jobCallTime(sent.deadline - services.now())));
}

/** A late outcome is dropped: the task has been cancelled, or has gone on without it. */
async function conclude(task: TaskRow, sent: Sent, outcome: Saved | Failure, services: StepServices): Promise<TaskRow> {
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
    const { model, outcome, reason, durationMs } = attempt;
    services.telemetry.attempt("music", attempt);
    services.telemetry.info("A music attempt ended", { taskId: task.taskId, model, outcome, reason, durationMs });
  }
  return latest;
}

async function stopJob({ taskId, model }: TaskRow, sent: Sent, services: StepServices): Promise<void> {
  const stop = ({ jobs }: MusicAdapter): Promise<void> | undefined =>
    jobs?.stop(sent.job ?? sent.id, AbortSignal.timeout(stopTimeoutMs));
  const failure = await orFailure(services.connect(model).then(stop));
  if (!failure) return;
  const fields = { taskId, reason: failure.reason };
  if (sent.job) services.telemetry.warn("A music job could not be stopped", fields);
  else services.telemetry.info("A music request that got no job could not be withdrawn", fields);
}

function timedOut({ startedAt, deadline }: Sent, lastFault?: Failure): Failure {
  const advice = lastFault ? `The last poll failed: ${lastFault.message}` : "Raise timeoutMs to wait longer.";
  return new Failure("timeout", `There was no track within ${(deadline - startedAt) / 1000} s. ${advice}`);
}

/** Waits grow with the job's age, which keeps even the longest execution's history short. */
function waitSeconds({ startedAt, deadline }: Sent, services: StepServices): number {
  const now = services.now();
  const grownMs = Math.min((now - startedAt) / 10, maxWaitMs);
  const waitMs = Math.min(Math.max(services.config.music.comfy?.pollIntervalMs ?? 0, grownMs), deadline - now);
  return Math.max(Math.ceil(waitMs / 1000), 1);
}
