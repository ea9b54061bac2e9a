import type { Context } from "../events/envelope.ts";
import { stableId } from "../ids.ts";
import { type Job, jobsOf } from "../message/jobs.ts";
import { deadlineOf } from "../message/lifecycle.ts";
import type { MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { waitingPrefix } from "../message/slot-rows.ts";
import { slotLimitOf, tenantKeyOf } from "../tenant.ts";
import { awaitSlots } from "./slots.ts";

/** Each further job of a message waits as if it came this much later, so a note passes a long recording's parts. */
const staggerMs = 10_000;

/** Whose share a message's work counts against: its tenant's, or else its session's. */
export function ownerKeyOf({ tenant, sessionKey }: Pick<Context, "tenant" | "sessionKey">): string | undefined {
  return tenant ? tenantKeyOf(tenant) : sessionKey && stableId("session", sessionKey);
}

/** The queue is fair among groups. Parts and unpacked files have their own, lest they hold up their sender's notes. */
export function groupOf(message: MessageRow, { role }: Job): string | undefined {
  const owner = ownerKeyOf(message);
  return role === "part" || role === "file" ? `${owner ?? message.messageId}-parts` : owner;
}

/** Queues jobs that are ready to run, as far as their owner's `maxConcurrent` allows. Safe to repeat. */
export async function queueJobs(message: MessageRow, jobs: Job[], services: MessageServices): Promise<void> {
  const { messageId, startedAt } = message;
  const queued = jobs.map((job) => ({ jobId: job.jobId, kind: job.kind, group: groupOf(message, job) }));
  const owner = ownerKeyOf(message);
  const maxConcurrent = slotLimitOf(services.config, message);
  if (!owner || !maxConcurrent || jobs.length === 0) return services.queues.sendJobs(messageId, queued);

  const order = new Map([...jobsOf(message).keys()].map((jobId, index) => [jobId, index]));
  const until = deadlineOf(message, services.config);
  const waiting = queued.map((job) => {
    const time = new Date(Date.parse(startedAt) + (order.get(job.jobId) ?? 0) * staggerMs).toISOString();
    const place = `${waitingPrefix}${time}#${messageId}#${job.jobId}`;
    return {
      formatVersion: 1 as const,
      ...job,
      messageId,
      owner,
      place,
      maxConcurrent,
      until,
      ttl: Math.ceil(until / 1000),
    };
  });
  await awaitSlots(owner, waiting, services);
}
