import { Failure, orFailure, type Reason } from "../failure.ts";
import { conclude, timedOut } from "./conclude.ts";
import type { Music, MusicAdapter } from "./ports.ts";
import { findTracks, saveTracks } from "./saved-tracks.ts";
import type { StepServices } from "./step-services.ts";
import type { Sent, TaskRow } from "./task-row.ts";

// For the vendors that take a job, and are asked for its result later.

export const passingFaults: Reason[] = ["unavailable", "rateLimit", "timeout"];
const jobCallMs = { min: 10_000, max: 120_000 };
const stopTimeoutMs = 10_000;

/** How long one call about a job may take. Even the last poll gets time to fetch a finished track. */
export function jobCallTime(leftMs: number): number {
  return Math.min(Math.max(leftMs, jobCallMs.min), jobCallMs.max);
}

export async function poll(task: TaskRow, sent: Sent, services: StepServices): Promise<TaskRow> {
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
  const signal = AbortSignal.timeout(jobCallTime(sent.deadline - services.now()));
  return jobs?.poll(await jobOf(sent, jobs, signal), signal);
}

async function jobOf({ job, id }: Sent, jobs: MusicAdapter["jobs"], signal: AbortSignal): Promise<string> {
  return job ?? (await jobs?.find?.(id, signal)) ?? id;
}

export async function stopJob({ taskId, model }: TaskRow, sent: Sent, services: StepServices): Promise<void> {
  const signal = AbortSignal.timeout(stopTimeoutMs);
  const stop = async ({ jobs }: MusicAdapter): Promise<void> => jobs?.stop(await jobOf(sent, jobs, signal), signal);
  const failure = await orFailure(services.connect(model).then(stop));
  if (!failure) return;
  const fields = { taskId, reason: failure.reason };
  if (sent.job) services.telemetry.warn("A music job could not be stopped", fields);
  else services.telemetry.info("A music request that got no job could not be withdrawn", fields);
}
