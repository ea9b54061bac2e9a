import { setTimeout as sleep } from "node:timers/promises";
import type { JobTicket, QueuedJob, Queues } from "@mediabus/core/message/services";
import pLimit, { type LimitFunction } from "p-limit";

/** A queue and one worker for each kind, as in the cloud. `drained` throws what a job threw. */
export function memoryQueues(run: (job: JobTicket) => Promise<void>): Queues & { drained(): Promise<void> } {
  const workers: Partial<Record<QueuedJob["kind"], LimitFunction>> = {};
  const jobs: Promise<unknown>[] = [];
  const errors: unknown[] = [];
  const noInbox = (): Promise<never> =>
    Promise.reject(new Error("A message in this process has no inbox to come back through"));

  async function deliver(messageId: string, { jobId, kind, owner }: QueuedJob, delaySeconds: number): Promise<void> {
    if (delaySeconds > 0) await sleep(delaySeconds * 1000);
    workers[kind] ??= pLimit(1);
    await workers[kind](() => run({ formatVersion: 1, messageId, jobId, owner }));
  }

  return {
    async sendJobs(messageId, sent, delaySeconds = 0) {
      for (const job of sent) jobs.push(deliver(messageId, job, delaySeconds).catch((error) => errors.push(error)));
    },
    sendArrival: noInbox,
    sendDownload: noInbox,
    async drained() {
      // A job adds its followers to the list before it ends.
      for (const job of jobs) await job;
      if (errors.length > 0) throw errors[0];
    },
  };
}
