import { type DeliveryServices, deliver } from "@mediabus/core/webhooks/deliver";
import type { KeptEvent } from "@mediabus/core/webhooks/kept-event";
import { isWanted, type WebhookTable } from "@mediabus/core/webhooks/webhook-row";
import { webhookPoster } from "../download/post-webhook.ts";
import type { DataFolder } from "./data-folder.ts";
import { type DueDispatch, idOfDispatch, idOfWebhook } from "./server-tables.ts";
import { reportTo, type Setting } from "./setting.ts";

/** For each webhook by itself, so that a slow one holds up no other. */
const postsAtOnce = 8;
const afterErrorMs = 5000;

export interface WebhookRunner {
  table: WebhookTable;
  /** Writes down that each webhook which wants this event is owed it. */
  dispatch(event: KeptEvent): void;
}

/** Posts what is owed, and at once takes up what the last process left. */
export function runWebhooks(folder: DataFolder, { config, env, telemetry, stopping }: Setting): WebhookRunner {
  const { webhooks, dispatches } = folder.serverTables;
  const table: WebhookTable = {
    ...webhooks.asTable(idOfWebhook),
    list: async (owner) => webhooks.startingWith(`${owner}/`),
    async delete(key) {
      webhooks.delete(idOfWebhook(key));
      dispatches.deleteStartingWith(`${key.id}/`);
    },
  };
  const post = webhookPoster(config.media.urls.allowHosts, env);
  const services: DeliveryServices = { webhooks: table, results: folder.results, telemetry, post, now: Date.now };
  const lanes = new Map<string, { underWay: Set<string>; timer?: NodeJS.Timeout }>();

  function sendDue(webhookId: string): void {
    const lane = lanes.get(webhookId) ?? { underWay: new Set() };
    clearTimeout(lane.timer);
    lanes.set(webhookId, lane);
    if (stopping?.aborted || lane.underWay.size >= postsAtOnce) return;
    const first = dispatches.startingWith(`${webhookId}/`, postsAtOnce);
    if (first.length === 0 && lane.underWay.size === 0) lanes.delete(webhookId);
    for (const dispatch of first.filter(({ eventId }) => !lane.underWay.has(eventId))) {
      const waitMs = Date.parse(dispatch.nextAt) - Date.now();
      if (waitMs > 0) lane.timer = setTimeout(sendDue, waitMs, webhookId).unref();
      if (waitMs > 0 || lane.underWay.size >= postsAtOnce) return;
      lane.underWay.add(dispatch.eventId);
      const goOn = (): void => {
        lane.underWay.delete(dispatch.eventId);
        sendDue(webhookId);
      };
      tryOnce(dispatch).then(goOn, (error) => {
        reportTo(telemetry)(error);
        setTimeout(goOn, afterErrorMs).unref();
      });
    }
  }

  async function tryOnce(dispatch: DueDispatch): Promise<void> {
    folder.sync();
    const seconds = await deliver(dispatch, services);
    const nextAt = seconds && new Date(Date.now() + seconds * 1000).toISOString();
    folder.inTransaction(() => {
      dispatches.delete(idOfDispatch(dispatch));
      if (nextAt) dispatches.put({ ...dispatch, nextAt, attempt: dispatch.attempt + 1 });
    });
  }

  for (const { id } of webhooks.where("true")) sendDue(id);
  return {
    table,
    dispatch(event) {
      const ttl = Math.floor(Date.now() / 1000) + config.retentionDays * 86_400;
      for (const { id } of webhooks.startingWith(`${event.owner}/`).filter((row) => isWanted(event.detailType, row))) {
        dispatches.put({ ...event, webhookId: id, attempt: 1, nextAt: event.createdAt, ttl });
        queueMicrotask(() => sendDue(id));
      }
    },
  };
}
