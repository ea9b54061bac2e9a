import type { JobKey, MessageServices } from "../message/services.ts";
import type { SlotsRow, WaitingJob } from "../message/slot-rows.ts";
import { mapFewAtOnce } from "../storage/few-at-once.ts";
import { update } from "../storage/table.ts";

// An owner with `maxConcurrent` has that many slots, and only a job that holds one is on a queue. The rest wait in a
// table, where they are in nobody's way. Whoever adds a job or frees a slot then looks for the other, so one of two
// that race always sees both.

type SlotServices = Pick<MessageServices, "slots" | "queues" | "now">;

const jobsAtOnce = 10;
/** A job that has held its slot this long and is still listed as waiting was dropped by a crash. Redelivery is later. */
const handOverMs = 3000;

const isSame = (a: JobKey, b: JobKey): boolean => a.messageId === b.messageId && a.jobId === b.jobId;

/** Safe to repeat: a job that holds a slot is queued again, and one that waits keeps its place. */
export async function awaitSlots(owner: string, jobs: WaitingJob[], services: SlotServices): Promise<void> {
  const { held = [] } = (await services.slots.get(owner)) ?? {};
  await mapFewAtOnce(jobs, (job) =>
    held.some((slot) => isSame(slot, job))
      ? services.queues.sendJobs(job.messageId, [job])
      : services.slots.addWaiting(job),
  );
  await fillSlots(owner, services);
}

export async function freeSlot(owner: string, job: JobKey, services: SlotServices): Promise<void> {
  await update(services.slots, owner, await services.slots.get(owner), (row) =>
    row?.held.some((slot) => isSame(slot, job))
      ? { ...row, held: row.held.filter((slot) => !isSame(slot, job)) }
      : undefined,
  );
  await fillSlots(owner, services);
}

async function fillSlots(owner: string, services: SlotServices): Promise<void> {
  const { slots, queues } = services;
  for (;;) {
    const waiting = await slots.firstWaiting(owner, jobsAtOnce);
    const now = services.now();
    const late = waiting.filter(({ until }) => until <= now);
    const admitted = await admit(
      owner,
      waiting.filter((job) => !late.includes(job)),
      services,
    );
    await mapFewAtOnce([...late, ...admitted], async (job) => {
      if (admitted.includes(job)) await queues.sendJobs(job.messageId, [job]);
      await slots.removeWaiting(job);
    });
    if (late.length + admitted.length === 0 || waiting.length < jobsAtOnce) return;
  }
}

/** Gives free slots to the first of these. The caller must queue those that it gets back. */
async function admit(owner: string, waiting: WaitingJob[], { slots, now }: SlotServices): Promise<WaitingJob[]> {
  const [first] = waiting;
  if (!first) return [];
  let admitted: WaitingJob[] = [];
  await update(slots, owner, await slots.get(owner), (row) => {
    const held = row?.held.filter(({ until }) => until > now()) ?? [];
    const slotOf = (job: WaitingJob): SlotsRow["held"][number] | undefined => held.find((slot) => isSame(slot, job));
    const dropped = waiting.filter((job) => now() - (slotOf(job)?.since ?? Infinity) > handOverMs);
    const next = waiting.filter((job) => !slotOf(job)).slice(0, Math.max(0, first.maxConcurrent - held.length));
    admitted = [...dropped, ...next];
    if (admitted.length === 0) return undefined;
    const kept = held.filter((slot) => !dropped.some((job) => isSame(slot, job)));
    const taken = admitted.map(({ messageId, jobId, until }) => ({ messageId, jobId, until, since: now() }));
    const ttl = Math.max(row?.ttl ?? 0, ...admitted.map((job) => job.ttl));
    return { formatVersion: 1 as const, owner, place: "held" as const, held: [...kept, ...taken], ttl };
  });
  return admitted;
}
