import { randomUUID } from "node:crypto";
import type { JobRow } from "../message/job-row.ts";
import type { MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { Lease } from "../storage/lease.ts";
import { update } from "../storage/table.ts";

export interface LeaseServices extends Pick<MessageServices, "jobs" | "telemetry" | "now"> {
  leaseSeconds: number;
}

/** Takes a job that is new, or whose lease or wait has run out. Otherwise gives the row that stands in the way. */
export async function claimJob(
  { messageId, ttl }: MessageRow,
  jobId: string,
  { jobs, now, leaseSeconds }: LeaseServices,
): Promise<Lease<JobRow> | JobRow> {
  const key = { messageId, jobId };
  const owner = randomUUID();
  const durationMs = leaseSeconds * 1000;
  const leaseUntil = (time: number): JobRow["lease"] => ({ owner, until: new Date(time).toISOString() });
  const fresh = { formatVersion: 1, ...key, ttl, state: "running", attempts: [] } satisfies Partial<JobRow>;
  const until = now() + durationMs;
  const { before, after } = await update(jobs, key, undefined, (row) => {
    if (row?.state === "ended" || (row && secondsUntilFree(row, now()) > 0)) return undefined;
    return { ...(row ?? fresh), lease: leaseUntil(until) };
  });
  if (!after) return before as JobRow;
  return new Lease(after, until, {
    durationMs,
    now,
    update: (known, change) => update(jobs, key, known, (row) => row && change(row)),
    isOurs: (row) => row.lease?.owner === owner,
    extended: (row, time) => ({ ...row, lease: leaseUntil(time) }),
  });
}

/** How long a job is held by a worker, or waits to try again. */
export function secondsUntilFree({ lease, retry }: JobRow, now: number): number {
  const freeAt = Math.max(lease ? Date.parse(lease.until) : 0, retry?.notBefore ?? 0);
  return Math.max(0, Math.ceil((freeAt - now) / 1000));
}
