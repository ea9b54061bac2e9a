import type { NewWebhook, Webhook, WebhookList } from "@mediabus/core/api/webhooks";
import type { InputOf } from "@mediabus/core/operations/table";
import type { Operate } from "./operate.ts";

/** Over a URL the key decides the tenant. On AWS, name it. */
export interface Webhooks {
  /** This is the one time that its secret is shown. */
  create(webhook: InputOf<"create_webhook">): Promise<NewWebhook>;
  /** Oldest first, each with its last deliveries. */
  list(owner?: { tenant?: string }): Promise<WebhookList>;
  remove(id: string, owner?: { tenant?: string }): Promise<Webhook>;
}

export function webhookCalls(operate: Operate): Webhooks {
  return {
    create: async (webhook) => (await operate("create_webhook", webhook)).details,
    list: async (owner) => (await operate("list_webhooks", { ...owner })).details,
    remove: async (id, owner) => (await operate("delete_webhook", { ...owner, id })).details,
  };
}
