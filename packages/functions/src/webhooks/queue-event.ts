import { keepEvent } from "@mediabus/core/webhooks/kept-event";
import { results } from "../aws/s3-result-store.ts";
import { sendMessages } from "../aws/sqs.ts";
import { remover } from "../erase/remover.ts";
import { taskStore } from "../music/task-table.ts";

/** The outbox names only the event, and so can read no webhook's secret. */
export async function queueEvent(queueUrl: string, published: [string, string, string?]): Promise<void> {
  const event = await keepEvent(published, { results, tasks: taskStore, eraser: remover, now: Date.now });
  if (event) await sendMessages(queueUrl, [{ body: event, group: event.owner }]);
}
