import { kinds } from "../kind.ts";
import { type Job, jobsOf } from "../message/jobs.ts";
import type { MessageRow } from "../message/message-row.ts";

type Progress = Pick<MessageRow, "jobGroups" | "openJobs">;

/** The open jobs that may run now: those of the first few kinds of attachment, but none ahead of the one it follows. */
export function runnableJobs(message: Progress, concurrency: number): Job[] {
  return runnableAmong(openJobsOf(message), concurrency);
}

/** The open jobs that could not run until `ended` had ended. */
export function releasedBy(ended: Job, message: Progress, concurrency: number): Job[] {
  const open = openJobsOf(message);
  const openBefore = [...open.filter(({ parentId }) => parentId !== ended.jobId), ended];
  const runnableBefore = new Set(runnableAmong(openBefore, concurrency));
  return runnableAmong(open, concurrency).filter((job) => !runnableBefore.has(job));
}

function openJobsOf(message: Progress): Job[] {
  const jobs = jobsOf(message);
  return message.openJobs.flatMap((jobId) => jobs.get(jobId) ?? []);
}

function runnableAmong(open: Job[], concurrency: number): Job[] {
  const running = kinds.filter((kind) => open.some((job) => job.attachmentKind === kind)).slice(0, concurrency);
  const openIds = new Set<string | undefined>(open.map(({ jobId }) => jobId));
  const inParts = new Set(open.flatMap(({ role, parentId }) => (role === "part" ? [parentId] : [])));
  const waits = ({ role, parentId, afterId }: Job): boolean =>
    role === "speakers" ? inParts.has(parentId) : openIds.has(afterId);
  return open.filter((job) => running.includes(job.attachmentKind) && !waits(job));
}
