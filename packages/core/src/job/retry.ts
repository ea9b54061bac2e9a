import type { Attempt } from "../attempt.ts";
import { isPassing } from "../failure.ts";
import type { JobRow, Retry } from "../message/job-row.ts";
import { deadlineOf } from "../message/lifecycle.ts";
import type { Assignment } from "./assignment.ts";
import { watchOutage } from "./outages.ts";
import type { WorkerServices } from "./services.ts";

const longestBackoffMs = 15_000;
/** A queue's delay is in whole seconds, and a try must begin before the message is closed. */
const deadlineMarginMs = 2000;
/** A job's row must stay small, however long it keeps trying. */
const maxAttempts = 100;

/** The places in its chain of the entries that a job has yet to try in this pass. */
export function placesLeft({ chain, firstEntry }: Assignment, { retry, attempts }: JobRow): number[] {
  return retry?.left ?? [...chain.keys()].slice(firstEntry + attempts.length);
}

/** A job's row once an entry has been dealt with. */
export function afterAttempt(
  { retry, attempts }: JobRow,
  place: number,
  attempt: Attempt | undefined,
): Partial<JobRow> {
  if (!attempt) return {};
  if (!retry) return { attempts: [...attempts, attempt] };
  const again = isPassing(attempt) ? [...retry.again, place] : retry.again;
  // That an entry is still passed over is no news.
  const isNews = attempt.reason !== "circuitOpen" && (attempts.length < maxAttempts || !isPassing(attempt));
  return {
    attempts: isNews ? [...attempts, attempt] : attempts,
    retry: { ...retry, left: retry.left.slice(1), again },
  };
}

/** The next pass of a job whose whole chain has failed, if another could help and there is time for it. */
export async function nextPass(
  assignment: Assignment,
  row: JobRow,
  services: WorkerServices,
): Promise<Retry | undefined> {
  const { chain, firstEntry } = assignment;
  const { retry, attempts } = row;
  const left = retry?.again ?? attempts.flatMap((attempt, index) => (isPassing(attempt) ? firstEntry + index : []));
  if (left.length === 0 || attempts.some(({ reason }) => reason === "noSpeech")) return undefined;

  const now = services.now();
  const { since = now, pass = 0 } = retry ?? {};
  const until = lastTryAt(assignment, since, services);
  if (now >= until) return undefined;
  const watches = await Promise.all(
    chain.flatMap((entry, place) => (left.includes(place) ? watchOutage(entry, services) : [])),
  );
  const pausedUntil = Math.min(...watches.map((watch) => watch.pausedUntil));
  if (pausedUntil > until) return undefined;
  const notBefore =
    pausedUntil > now ? pausedUntil : Math.min(now + Math.min(1000 * 2 ** pass, longestBackoffMs), until);
  return { since, notBefore, pass: pass + 1, left, again: [] };
}

/**
 * Whether a job calls a vendor that others pass over. Those that saw it fail go on asking, and so tell the rest when it
 * is back. The rest ask once, before they give up.
 */
export function defiesOutage(assignment: Assignment, row: JobRow, model: string, services: WorkerServices): boolean {
  const { retry, attempts } = row;
  if (!retry) return false;
  const sawItFail = attempts.some((attempt) => attempt.model === model && attempt.outcome === "failed");
  return sawItFail || services.now() >= lastTryAt(assignment, retry.since, services);
}

function lastTryAt({ message, role }: Assignment, since: number, { config }: WorkerServices): number {
  const from = Math.max(since, (role === "part" && message.partReadAt) || 0);
  return Math.min(from + config.media.retryForSeconds * 1000, deadlineOf(message, config) - deadlineMarginMs);
}
