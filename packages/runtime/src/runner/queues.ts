import type { Kind } from "@mediabus/core/kind";
import type { Arrival } from "@mediabus/core/message/message-row";
import type { JobTicket, Queues } from "@mediabus/core/message/services";
import type { Telemetry } from "@mediabus/core/telemetry";
import { FairQueue } from "./fair-queue.ts";
import { reportTo } from "./setting.ts";
import { idOfJob } from "./tables.ts";

/** What a queue's function and the dead-letter function do on the stack. */
export interface Consumer<Letter> {
  take(letter: Letter): Promise<void>;
  abandon(letter: Letter): Promise<void>;
}

interface Consumers {
  jobs: Consumer<JobTicket>;
  arrivals: Consumer<Arrival>;
  downloads: Consumer<Arrival>;
}

export const maxDeliveries = 5;
const arrivalsAtOnce = 8;

/** They are in memory. A row says what it still needs, so after a restart the rows fill them again. */
export function openQueues(consumers: Consumers, jobsAtOnce: (kind: Kind) => number, telemetry: Telemetry): Queues {
  const arrivals = new FairQueue(arrivalsAtOnce);
  const downloads = new FairQueue(arrivalsAtOnce);
  const jobs: Partial<Record<Kind, FairQueue>> = {};

  function send<Letter>(
    consumer: Consumer<Letter>,
    letter: Letter,
    place: { queue: FairQueue; id: string; group?: string },
    { delaySeconds = 0, delivery = 1 } = {},
  ): void {
    const run = (): Promise<void> =>
      (delivery > maxDeliveries ? consumer.abandon(letter) : consumer.take(letter)).catch((error) => {
        reportTo(telemetry)(error);
        // Should even abandoning fail, the message ends at its deadline.
        if (delivery <= maxDeliveries)
          send(consumer, letter, place, { delaySeconds: delivery, delivery: delivery + 1 });
      });
    const add = (): void => place.queue.add(place.group ?? "", place.id, run);
    if (delaySeconds > 0) setTimeout(add, delaySeconds * 1000).unref();
    else add();
  }

  return {
    async sendJobs(messageId, sent, delaySeconds) {
      for (const { jobId, kind, owner, group } of sent) {
        jobs[kind] ??= new FairQueue(jobsAtOnce(kind));
        const ticket = { formatVersion: 1, messageId, jobId, owner } as const;
        send(consumers.jobs, ticket, { queue: jobs[kind], id: idOfJob(ticket), group }, { delaySeconds });
      }
    },
    sendArrival: async (arrival, delaySeconds) =>
      send(consumers.arrivals, arrival, { queue: arrivals, id: arrival.key }, { delaySeconds }),
    sendDownload: async (arrival, group) =>
      send(consumers.downloads, arrival, { queue: downloads, id: arrival.key, group }),
  };
}
