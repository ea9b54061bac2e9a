import * as z from "zod";
import { Kind } from "../kind.ts";
import { memoryTable } from "../storage/memory-table.ts";
import { storedRow, type Table } from "../storage/table.ts";

// An owner is a tenant or a session, as a hash. Its rows hold ids and nothing of its content.

/** `until` is the message's deadline, after which the job needs no slot. */
const job = { messageId: z.string(), jobId: z.string(), until: z.number() };

/** The jobs of one owner that are queued or running. */
export const SlotsRow = z.object({
  ...storedRow,
  owner: z.string(),
  place: z.literal("held"),
  held: z.array(z.object({ ...job, since: z.number() })),
});
export type SlotsRow = z.infer<typeof SlotsRow>;

export const waitingPrefix = "waiting#";

/** A job that is on no queue yet. Jobs get their slots in the order of `place`. */
export const WaitingJob = z.object({
  formatVersion: storedRow.formatVersion,
  ttl: storedRow.ttl,
  ...job,
  owner: z.string(),
  place: z.string(),
  kind: Kind,
  group: z.string().optional(),
  maxConcurrent: z.number(),
});
export type WaitingJob = z.infer<typeof WaitingJob>;

export interface SlotTable extends Table<SlotsRow, string> {
  addWaiting(job: WaitingJob): Promise<void>;
  /** Strongly consistent. */
  firstWaiting(owner: string, count: number): Promise<WaitingJob[]>;
  removeWaiting(job: WaitingJob): Promise<void>;
}

export function memorySlots(): SlotTable {
  const waiting = new Map<string, WaitingJob>();
  return {
    ...memoryTable<SlotsRow, string>(String, ({ owner }) => owner),
    addWaiting: async (job) => void waiting.set(job.place, job),
    firstWaiting: async (owner, count) =>
      [...waiting.values()]
        .filter((job) => job.owner === owner)
        .sort((a, b) => (a.place < b.place ? -1 : 1))
        .slice(0, count),
    removeWaiting: async ({ place }) => void waiting.delete(place),
  };
}
