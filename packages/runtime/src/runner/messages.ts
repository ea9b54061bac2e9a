import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import { abandonJob, runJob } from "@mediabus/core/job/run-job";
import type { Delivery, WorkerServices } from "@mediabus/core/job/services";
import { workKey } from "@mediabus/core/message/job-row";
import { isOverdue } from "@mediabus/core/message/lifecycle";
import { type Arrival, isActive, type MessageRow } from "@mediabus/core/message/message-row";
import { announceMessage } from "@mediabus/core/message/outbox";
import type { JobTicket } from "@mediabus/core/message/services";
import { memorySlots } from "@mediabus/core/message/slot-rows";
import { freeSlot } from "@mediabus/core/queue/slots";
import { isDiskFull } from "@mediabus/core/storage/disk-full";
import { LeaseLost } from "@mediabus/core/storage/lease";
import { revise } from "@mediabus/core/storage/table";
import { crashedVerdict } from "@mediabus/core/verdict";
import { attachmentAccess, classify } from "../attachments.ts";
import { type Consumer, openQueues } from "./queues.ts";
import type { Readers } from "./readers.ts";
import { resumeMessage } from "./resume.ts";
import { inBackground, type Setting } from "./setting.ts";
import { idOfJob, jobTableOf, memosOf } from "./tables.ts";

const leaseSeconds = 60;
// A command's message comes by no inbox and is seldom swept, so it starts without this code.
const intake = () => import("@mediabus/core/intake/ingest");
const sweeping = () => import("@mediabus/core/erase/sweep");

export interface MessageRunner {
  services: WorkerServices;
  /** Takes up what the last process left unfinished. */
  resume(): Promise<void>;
  sweep(): void;
}

/** What the stack's functions do for messages, in one process. */
export function runMessages(setting: Setting, { reader, turnTaker, jobsAtOnce }: Readers): MessageRunner {
  const { store, config, env, telemetry, bus, stopping, queueing } = setting;
  const { tables, inbox, results, ledger, eraser, copyToDisk } = store;
  const run = (step: (watched: typeof services) => Promise<void>): Promise<void> =>
    takingBackIfErased(services, eraser, step);
  const { download } = attachmentAccess(config.media.urls, env);
  const arrivalsWith = (access: { download?: typeof download }): Consumer<Arrival> => ({
    async take(arrival) {
      await run(async (watched) => (await intake()).ingest(arrival, { ...watched, inbox, classify, ...access }));
      queueing?.onArrival(arrival.key);
    },
    async abandon(arrival) {
      await run(async (watched) => (await intake()).abandonArrival(arrival, crashedVerdict, { ...watched, inbox }));
      queueing?.onArrival(arrival.key);
    },
  });

  /** The jobs under way. One is recalled as soon as its message is erased, or the server stops. */
  const underWay = new Map<AbortController, JobTicket>();
  /** Those that had no room even to give their lease up. */
  const leftLeased = new Set<string>();
  async function takeJob({ group, ...ticket }: JobTicket & { group?: string }): Promise<void> {
    const recall = new AbortController();
    underWay.set(recall, ticket);
    const delivery: Delivery = { endsAt: Infinity, hide: async () => {}, recalled: recall.signal };
    try {
      const left = leftLeased.has(idOfJob(ticket)) && tables.jobs.get(idOfJob(ticket));
      if (left) tables.jobs.put(revise({ ...left, lease: undefined }));
      leftLeased.delete(idOfJob(ticket));
      await run((watched) => runJob(ticket, delivery, { ...watched, takeTurn: turnTaker(group) }));
    } catch (error) {
      if (isDiskFull(error)) leftLeased.add(idOfJob(ticket));
      throw error;
    } finally {
      underWay.delete(recall);
    }
  }
  stopping?.addEventListener("abort", () => {
    for (const recall of underWay.keys()) recall.abort(new LeaseLost());
  });
  tables.messages.watch(({ messageId, erasing }) => {
    for (const [recall, { owner, ...job }] of erasing ? underWay : []) {
      if (job.messageId !== messageId) continue;
      recall.abort(new LeaseLost());
      // A vendor's call goes on to its end, but need not hold up the tenant's next.
      if (owner) inBackground(telemetry, () => freeSlot(owner, job, services));
    }
  });

  const services: WorkerServices = {
    ...{ config, telemetry, results, ledger, reader, copyToDisk, leaseSeconds, now: Date.now },
    messages: tables.messages.asTable(String),
    jobs: jobTableOf(tables),
    memos: memosOf(tables),
    slots: memorySlots(),
    queues: openQueues(
      {
        arrivals: arrivalsWith({}),
        downloads: arrivalsWith({ download }),
        jobs: {
          take: takeJob,
          abandon: (ticket) => run((watched) => abandonJob(ticket, watched)),
        },
      },
      jobsAtOnce,
      setting,
    ),
  };

  async function wrapUp(row: MessageRow): Promise<void> {
    await announceMessage(row, { ...services, eraser, bus });
    if (row.hasPassword && !isActive(row)) store.purge();
    // The parts of a recording take far more room than the recording.
    const parts = isActive(row) ? [] : await eraser.resultKeys(workKey(row.messageId, `${row.run}-`));
    for (const key of parts) await eraser.result(key);
  }
  tables.messages.watch((row) => row.owed.length > 0 && inBackground(telemetry, () => wrapUp(row)));

  return {
    services,
    async resume() {
      for (const row of tables.messages.where("row->>'dueAt' IS NOT NULL ORDER BY place")) {
        if (row.owed.length > 0) inBackground(telemetry, () => wrapUp(row));
        if (isActive(row)) await resumeMessage(row, tables, services);
      }
    },
    sweep() {
      for (const row of tables.messages.where("row->>'dueAt' <= ?", new Date().toISOString())) {
        // These queues lose nothing, so a message that waits in them needs no nudge.
        if (isActive(row) && !isOverdue(row, services)) continue;
        inBackground(telemetry, async () =>
          (await sweeping()).sweepOrErase(row.messageId, { ...services, inbox, eraser, bus }),
        );
      }
    },
  };
}
