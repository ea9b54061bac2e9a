import { kinds } from "../kind.ts";
import { firstPartOf, laneOf, parentJobId } from "./job-id.ts";

/** The open jobs that may run now: those of the first few capabilities, but no part ahead of its first. */
export function runnableJobs(openJobs: string[], concurrency: number): string[] {
  const waitingLanes = new Set(openJobs.map(laneOf));
  const lanes = kinds.filter((lane) => waitingLanes.has(lane)).slice(0, concurrency);
  const open = new Set<string | undefined>(openJobs);
  return openJobs.filter((jobId) => lanes.includes(laneOf(jobId)) && !open.has(firstPartOf(jobId)));
}

/** The open jobs that could not run until `endedJobId` had ended. */
export function releasedBy(endedJobId: string, openJobs: string[], concurrency: number): string[] {
  const openBefore = [...openJobs.filter((jobId) => parentJobId(jobId) !== endedJobId), endedJobId];
  const runnableBefore = new Set(runnableJobs(openBefore, concurrency));
  return runnableJobs(openJobs, concurrency).filter((jobId) => !runnableBefore.has(jobId));
}
