import { takingBackIfErased } from "@mediabus/core/erase/take-back";
import { abandonJob, runJob } from "@mediabus/core/job/run-job";
import type { Delivery, WorkerServices } from "@mediabus/core/job/services";
import { workKey } from "@mediabus/core/message/job-row";
import { isOverdue } from "@mediabus/core/message/lifecycle";
import { type Arrival, isActive, type MessageRow } from "@mediabus/core/message/message-row";
import { announceMessage } from "@mediabus/core/message/outbox";
import { memorySlots } from "@mediabus/core/message/slot-rows";
import { crashedVerdict } from "@mediabus/core/verdict";
import { attachmentAccess, classify } from "../attachments.ts";
import { type Consumer, openQueues } from "./queues.ts";
import type { Readers } from "./readers.ts";
import { resumeMessage } from "./resume.ts";
import { inBackground, noBus, type Setting } from "./setting.ts";
import { jobTableOf, memosOf } from "./tables.ts";

const leaseSeconds = 60;
const endless: Delivery = { endsAt: Infinity, hide: async () => {} };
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
  const { store, config, env, telemetry } = setting;
  const { tables, inbox, results, ledger, eraser, copyToDisk } = store;
  const run = (step: (watched: typeof services) => Promise<void>): Promise<void> =>
    takingBackIfErased(services, eraser, step);
  const { download } = attachmentAccess(config.media.urls, env);
  const arrivalsWith = (access: { download?: typeof download }): Consumer<Arrival> => ({
    take: (arrival) =>
      run(async (watched) => (await intake()).ingest(arrival, { ...watched, inbox, classify, ...access })),
    abandon: (arrival) =>
      run(async (watched) => (await intake()).abandonArrival(arrival, crashedVerdict, { ...watched, inbox })),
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
          take: (ticket) => run((watched) => runJob(ticket, endless, { ...watched, takeTurn: turnTaker() })),
          abandon: (ticket) => run((watched) => abandonJob(ticket, watched)),
        },
      },
      jobsAtOnce,
      telemetry,
    ),
  };

  async function wrapUp(row: MessageRow): Promise<void> {
    await announceMessage(row, { ...services, eraser, bus: noBus });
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
          (await sweeping()).sweepOrErase(row.messageId, { ...services, inbox, eraser, bus: noBus }),
        );
      }
    },
  };
}
