import { kinds } from "@mediabus/core/kind";
import type { JobKey, Queues } from "@mediabus/core/message/services";
import pLimit from "p-limit";

/** A queue and one worker for each kind, as in the cloud. `drained` throws what a job threw. */
export function memoryQueues(run: (job: JobKey) => Promise<void>): Queues & { drained(): Promise<void> } {
  const workers = new Map(kinds.map((kind) => [kind, pLimit(1)]));
  const jobs: Promise<unknown>[] = [];
  const errors: unknown[] = [];
  return {
    async sendJobs(messageId, sent) {
      for (const { jobId, kind } of sent) {
        const worker = workers.get(kind) as (job: () => Promise<void>) => Promise<void>;
        jobs.push(worker(() => run({ messageId, jobId })).catch((error) => errors.push(error)));
      }
    },
    sendArrival: () => Promise.reject(new Error("A message in this process has no inbox to come back through")),
    async drained() {
      // A job adds its followers to the list before it ends.
      for (const job of jobs) await job;
      if (errors.length > 0) throw errors[0];
    },
  };
}
