import { childGroupsOf, type JobRow } from "../message/job-row.ts";
import { groupsOf, type Job } from "../message/jobs.ts";
import { isOverdue, updateMessage } from "../message/lifecycle.ts";
import type { MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { queueJobs } from "../queue/fairness.ts";
import { releasedBy } from "../queue/schedule.ts";
import { finishUnderstood } from "../result/finish.ts";

/** Strikes an ended job off its message, then queues what waited for it, or finishes the message after the last. */
export async function advanceMessage(
  known: MessageRow,
  job: Job,
  ended: JobRow,
  services: MessageServices,
): Promise<void> {
  const { messageId, jobId } = ended;
  const groups = childGroupsOf(job, ended);
  const children = groups.flatMap(({ jobIds }) => jobIds);
  const { before, after } = await updateMessage(
    messageId,
    known,
    async (row) => {
      if (!row?.openJobs.includes(jobId)) return undefined;
      const openJobs = [...row.openJobs.filter((id) => id !== jobId), ...children];
      if (openJobs.length > 0) {
        const partReadAt = job.role === "part" && ended.reading ? services.now() : row.partReadAt;
        return {
          ...row,
          openJobs,
          partReadAt,
          jobGroups: [...groupsOf(row), ...groups],
          jobCount: row.jobCount + children.length,
        };
      }
      return finishUnderstood(
        row,
        row.jobCount === 1 ? [ended] : await services.jobs.list(messageId, row.run),
        services,
      );
    },
    services,
  );
  // Also when the job was struck off before: that delivery may have died before it could send these.
  const latest = after ?? before ?? known;
  await queueJobs(latest, releasedBy(job, latest, services.config.media.concurrency), services);
}

/** Finishes a message that is past its deadline with what it has so far. */
export async function closeOverdue(known: MessageRow, services: MessageServices): Promise<void> {
  const { messageId } = known;
  const { after } = await updateMessage(
    messageId,
    known,
    async (row) => {
      if (row?.state !== "running" || !isOverdue(row, services)) return undefined;
      return finishUnderstood(row, await services.jobs.list(messageId, row.run), services);
    },
    services,
  );
  if (!after) return;
  services.telemetry.warn("Message closed at its deadline", { messageId });
  services.telemetry.count("DeadlinesPassed");
}
