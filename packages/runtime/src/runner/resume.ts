import { resendJobs } from "@mediabus/core/intake/start";
import { abandonJob } from "@mediabus/core/job/run-job";
import type { WorkerServices } from "@mediabus/core/job/services";
import { updateMessage } from "@mediabus/core/message/lifecycle";
import { arrivalOf, type MessageRow } from "@mediabus/core/message/message-row";
import { revise } from "@mediabus/core/storage/table";
import { maxDeliveries } from "./queues.ts";
import { idOfJob, type Tables } from "./tables.ts";

/** Queues again a message that the last process did not end. The folder is ours alone, so every lease is a dead one's. */
export async function resumeMessage(known: MessageRow, tables: Tables, services: WorkerServices): Promise<void> {
  const { messageId, run, ttl } = known;
  // The time for which no server ran does not count towards the deadline.
  const startedAt = new Date(services.now()).toISOString();
  await updateMessage(messageId, known, (row) => row && { ...row, startedAt }, services);

  for (const job of await services.jobs.list(messageId, run)) {
    if (!job.lease) continue;
    const id = idOfJob(job);
    const count = (tables.interruptions.get(id)?.count ?? 0) + 1;
    tables.interruptions.put({ formatVersion: 1, id, count, ttl });
    tables.jobs.put(revise({ ...job, lease: undefined }));
    // It may be what brings the process down, as by using up its memory.
    if (count >= maxDeliveries) await abandonJob(job, services);
  }

  const row = await services.messages.get(messageId);
  if (row?.state === "queued") await services.queues.sendArrival(arrivalOf(row));
  if (row?.state === "running") await resendJobs(row, services);
}
