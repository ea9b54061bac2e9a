import { createHmac } from "node:crypto";
import * as z from "zod";
import type { Delivery } from "../api/webhooks.ts";
import { Failure, orFailure } from "../failure.ts";
import type { ResultStore } from "../storage/results.ts";
import { update } from "../storage/table.ts";
import type { Telemetry } from "../telemetry.ts";
import { eventJson, KeptEvent } from "./kept-event.ts";
import type { WebhookRow, WebhookTable } from "./webhook-row.ts";

/** After the first try, the second and so on. The last, which is the longest delay that SQS has, is repeated. */
const waitsSeconds = [1, 5, 30, 120, 300, 900];
const triedForMs = 86_400_000;
const deliveriesShown = 10;
/** A busy webhook's row is fought over, and one try more or less in its list is not worth that fight. */
const triesToNote = 3;

/** One event on its way to one webhook. */
export const Dispatch = KeptEvent.extend({ webhookId: z.string(), attempt: z.number() });
export type Dispatch = z.infer<typeof Dispatch>;

export interface DeliveryServices {
  webhooks: WebhookTable;
  results: Pick<ResultStore, "getText">;
  telemetry: Telemetry;
  /** Gives the answer's status, and follows no redirect. Throws a `Failure` if there is none. */
  post(url: string, headers: Record<string, string>, body: string): Promise<number>;
  now(): number;
}

/** Makes one try. Gives the seconds until the next, if there is to be one. */
export async function deliver(dispatch: Dispatch, services: DeliveryServices): Promise<number | undefined> {
  const { eventId, detailType, owner, webhookId, attempt, createdAt } = dispatch;
  const { webhooks, now } = services;
  const webhook = await webhooks.get({ owner, id: webhookId });
  const body = webhook && (await eventJson(dispatch, services.results));
  // The webhook has been removed, or the event erased.
  if (!webhook || !body) return undefined;

  const startedAt = now();
  const answer = await orFailure(services.post(webhook.url, headersFor(webhook, eventId, body, startedAt), body));
  const isDelivered = typeof answer === "number" && answer >= 200 && answer < 300;
  const outcome = isDelivered ? "delivered" : now() - Date.parse(createdAt) < triedForMs ? "retrying" : "failed";
  const facts = { outcome, ...(answer instanceof Failure ? { reason: answer.reason } : { status: answer }) } as const;
  const at = new Date(startedAt).toISOString();
  await note(webhook, { eventId, type: detailType, at, attempt, ...facts, durationMs: now() - startedAt }, webhooks);
  services.telemetry.count(isDelivered ? "WebhookDeliveries" : "WebhookFailures");
  if (!isDelivered) services.telemetry.warn("A webhook's delivery failed", { webhookId, eventId, attempt, ...facts });
  return outcome === "retrying" ? (waitsSeconds[attempt - 1] ?? waitsSeconds.at(-1)) : undefined;
}

/** As https://www.standardwebhooks.com has them. */
function headersFor({ secret }: WebhookRow, eventId: string, body: string, now: number): Record<string, string> {
  const timestamp = String(Math.floor(now / 1000));
  const key = Buffer.from(secret.replace("whsec_", ""), "base64");
  const signature = createHmac("sha256", key).update(`${eventId}.${timestamp}.${body}`).digest("base64");
  return {
    "content-type": "application/json",
    "webhook-id": eventId,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}

async function note(webhook: WebhookRow, delivery: Delivery, webhooks: WebhookTable): Promise<void> {
  let tries = 0;
  await update(webhooks, webhook, webhook, (row) =>
    row && tries++ < triesToNote
      ? { ...row, deliveries: [delivery, ...row.deliveries].slice(0, deliveriesShown) }
      : undefined,
  );
}
