import type { Kind } from "@mediabus/core/kind";
import type { Arrival } from "@mediabus/core/message/message-row";
import type { JobTicket, Queues } from "@mediabus/core/message/services";
import { isDiskFull } from "@mediabus/core/storage/disk-full";
import { FairQueue } from "./fair-queue.ts";
import { reportTo, type Setting } from "./setting.ts";
import { idOfJob } from "./tables.ts";

/** What a queue's function and the dead-letter function do on the stack. */
export interface Consumer<Letter> {
  take(letter: Letter): Promise<void>;
  abandon(letter: Letter): Promise<void>;
}

interface Consumers {
  jobs: Consumer<JobTicket & { group?: string }>;
  arrivals: Consumer<Arrival>;
  downloads: Consumer<Arrival>;
}

export const maxDeliveries = 5;
const arrivalsAtOnce = 8;

/** They are in memory. A row says what it still needs, so after a restart the rows fill them again. */
export function openQueues(
  consumers: Consumers,
  jobsAtOnce: (kind: Kind) => number,
  { telemetry, stopping, queueing }: Setting,
): Queues {
  const arrivals = new FairQueue(arrivalsAtOnce);
  const downloads = new FairQueue(arrivalsAtOnce, arrivalsAtOnce);
  const jobs: Partial<Record<Kind, FairQueue>> = {};

  function send<Letter>(
    consumer: Consumer<Letter>,
    letter: Letter,
    place: { queue: FairQueue; id: string; group?: string; kind?: Kind },
    { delaySeconds = 0, delivery = 1 } = {},
  ): void {
    async function run(queuedAt: number): Promise<void> {
      await queueing?.whenReady();
      if (stopping?.aborted) return;
      if (place.kind) queueing?.onWait(place.kind, (performance.now() - queuedAt) / 1000);
      await (delivery > maxDeliveries ? consumer.abandon(letter) : consumer.take(letter));
    }
    function again(error: unknown): void {
      reportTo(telemetry)(error);
      // A full disk is no fault of the letter's. Should even abandoning fail, the message ends at its deadline.
      const next = isDiskFull(error) ? delivery : delivery + 1;
      if (next <= maxDeliveries + 1) send(consumer, letter, place, { delaySeconds: delivery, delivery: next });
    }
    function add(): void {
      const queuedAt = performance.now();
      place.queue.add(place.group ?? "", place.id, () => run(queuedAt).catch(again));
    }
    if (delaySeconds > 0) setTimeout(add, delaySeconds * 1000).unref();
    else add();
  }

  return {
    async sendJobs(messageId, sent, delaySeconds) {
      for (const { jobId, kind, owner, group } of sent) {
        jobs[kind] ??= new FairQueue(jobsAtOnce(kind), jobsAtOnce(kind));
        const ticket = { formatVersion: 1, messageId, jobId, owner, group } as const;
        send(consumers.jobs, ticket, { queue: jobs[kind], id: idOfJob(ticket), group, kind }, { delaySeconds });
      }
    },
    sendArrival: async (arrival, delaySeconds) =>
      send(consumers.arrivals, arrival, { queue: arrivals, id: arrival.key }, { delaySeconds }),
    sendDownload: async (arrival, group) =>
      send(consumers.downloads, arrival, { queue: downloads, id: arrival.key, group }),
  };
}
