import type { JobTicket, Queues } from "@mediabus/core/message/services";
import { jobQueueUrl, setting } from "../aws/settings.ts";
import { sendMessages } from "../aws/sqs.ts";

export const queues: Queues = {
  async sendJobs(messageId, jobs, delaySeconds) {
    for (const [kind, ofKind] of Map.groupBy(jobs, (job) => job.kind)) {
      const tickets = ofKind.map(({ jobId, owner, group }) => ({
        body: { formatVersion: 1, messageId, jobId, owner } satisfies JobTicket,
        group,
      }));
      await sendMessages(jobQueueUrl(kind), tickets, delaySeconds);
    }
  },
  sendArrival: (arrival, delaySeconds) => sendMessages(setting("UPLOADS_QUEUE_URL"), [{ body: arrival }], delaySeconds),
  sendDownload: (arrival, group) => sendMessages(setting("DOWNLOADS_QUEUE_URL"), [{ body: arrival, group }]),
};
