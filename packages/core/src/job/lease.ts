import { randomUUID } from "node:crypto";
import type { JobRow } from "../message/job-row.ts";
import type { MessageRow } from "../message/message-row.ts";
import type { JobKey, MessageServices } from "../message/services.ts";
import { update } from "../storage/table.ts";
import { errorFacts } from "../telemetry.ts";

export interface LeaseServices extends Pick<MessageServices, "jobs" | "telemetry" | "now"> {
  leaseSeconds: number;
}

/** Another worker has taken the job over, so nothing more may be done or written for it. */
export class LeaseLost extends Error {}

/** The right to work on a job. Every write checks it, so a worker that was taken for dead can change nothing. */
export class Lease {
  #row: JobRow;
  #lost = false;
  readonly #owner: string;
  readonly #services: LeaseServices;

  private constructor(row: JobRow, owner: string, services: LeaseServices) {
    this.#row = row;
    this.#owner = owner;
    this.#services = services;
  }

  /** Takes a job that is new or whose lease has run out. Otherwise gives the row that stands in the way. */
  static async claim({ messageId, ttl }: MessageRow, jobId: string, services: LeaseServices): Promise<Lease | JobRow> {
    const owner = randomUUID();
    const fresh = { formatVersion: 1, messageId, jobId, ttl, state: "running", attempts: [] } satisfies Partial<JobRow>;
    const { before, after } = await update(services.jobs, { messageId, jobId }, undefined, (row) => {
      if (row?.state === "ended" || (row && secondsLeased(row, services.now()) > 0)) return undefined;
      return { ...(row ?? fresh), lease: leaseFor(owner, services) };
    });
    return after ? new Lease(after, owner, services) : (before as JobRow);
  }

  get row(): JobRow {
    return this.#row;
  }

  /** Stores progress, and renews the lease unless the change gives it up. */
  async save(change: Partial<JobRow>): Promise<JobRow> {
    const key: JobKey = this.#row;
    const { after } = await update(this.#services.jobs, key, this.#row, (row) =>
      row?.lease?.owner === this.#owner
        ? { ...row, lease: leaseFor(this.#owner, this.#services), ...change }
        : undefined,
    );
    this.#lost ||= !after;
    if (!after) throw new LeaseLost();
    this.#row = after;
    return after;
  }

  /** To be called before anything that costs money. A lease that has lapsed is ours only if it can be renewed. */
  async confirm(): Promise<void> {
    if (this.#lost || secondsLeased(this.#row, this.#services.now()) === 0) await this.save({});
  }

  /** Renews the lease, along with whatever keeps the job's queue message hidden, until it is disposed. */
  keepAlive(hideMessage: () => Promise<void>): AsyncDisposable {
    const { messageId, jobId } = this.#row;
    const report = (error: unknown): void => {
      if (error instanceof LeaseLost) return;
      this.#services.telemetry.warn("A lease was not renewed", { messageId, jobId, ...errorFacts(error) });
    };
    let renewal = hideMessage().catch(report);
    const timer = setInterval(
      () => {
        renewal = renewal.then(() => this.save({}).then(hideMessage).catch(report));
      },
      (this.#services.leaseSeconds * 1000) / 3,
    );
    return {
      async [Symbol.asyncDispose]() {
        clearInterval(timer);
        await renewal;
      },
    };
  }
}

export function secondsLeased({ lease }: JobRow, now: number): number {
  return lease ? Math.max(0, Math.ceil((Date.parse(lease.until) - now) / 1000)) : 0;
}

function leaseFor(owner: string, { leaseSeconds, now }: LeaseServices): JobRow["lease"] {
  return { owner, until: new Date(now() + leaseSeconds * 1000).toISOString() };
}
