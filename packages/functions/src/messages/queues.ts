import type { Kind } from "@mediabus/core/kind";
import { capabilityOf } from "@mediabus/core/message/job-id";
import type { JobTicket, Queues } from "@mediabus/core/message/services";
import { setting } from "../aws/settings.ts";
import { sendMessages } from "../aws/sqs.ts";

const queueSettings = { image: "IMAGE_QUEUE_URL", audio: "AUDIO_QUEUE_URL", video: "VIDEO_QUEUE_URL" } as const;

export function jobQueueUrl(kind: Kind): string {
  return setting(queueSettings[kind]);
}

export const queues: Queues = {
  async sendJobs(messageId, jobIds, delaySeconds) {
    for (const [kind, ids] of Map.groupBy(jobIds, capabilityOf)) {
      const tickets = ids.map((jobId): JobTicket => ({ formatVersion: 1, messageId, jobId }));
      await sendMessages(jobQueueUrl(kind), tickets, delaySeconds);
    }
  },
  sendArrival: (arrival, delaySeconds) => sendMessages(setting("UPLOADS_QUEUE_URL"), [arrival], delaySeconds),
};
