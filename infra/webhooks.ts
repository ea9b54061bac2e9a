import { readObjects, writeObjects } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineConsumer, type Lambda } from "./function.ts";
import type { Statement } from "./policy.ts";
import { sendTo } from "./queues.ts";
import type { Stack } from "./stack.ts";
import { changeRows, deleteRows, query } from "./tables.ts";

export function defineWebhookSender(stack: Stack, queue: sst.aws.Queue): Lambda {
  const { webhooks, results } = stack;
  return defineConsumer(stack, "webhook", {
    description: "Posts each tenant's events to its webhooks",
    queue,
    batchSize: 10,
    concurrency: stack.fleet.webhook.concurrency,
    memoryMb: stack.fleet.webhook.memoryMb,
    timeoutSeconds: timeoutSeconds.webhook,
    grants: [changeRows(webhooks), query(webhooks), readObjects(results, "results", "work"), sendTo(queue)],
  });
}

/** For the functions that publish events. A task's event has no object of its own until then. */
export function queueForWebhooks({ webhookQueue, results }: Stack): Statement[] {
  return webhookQueue ? [sendTo(webhookQueue), writeObjects(results, "work")] : [];
}

export function manageWebhooks({ webhookQueue, webhooks }: Stack): Statement[] {
  return webhookQueue ? [changeRows(webhooks), query(webhooks), deleteRows(webhooks)] : [];
}
