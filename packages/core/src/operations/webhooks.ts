import { randomBytes, randomUUID } from "node:crypto";
import { Webhook } from "../api/webhooks.ts";
import { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import { update } from "../storage/table.ts";
import { tenantKeyOf } from "../tenant.ts";
import { redactUrl } from "../text.ts";
import type { WebhookRow, WebhookTable } from "../webhooks/webhook-row.ts";
import { confined } from "./confine.ts";
import type { Caller, Operations } from "./table.ts";

const maxPerTenant = 10;

interface WebhookServices {
  /** Unset on a stack without that option. */
  webhooks?: WebhookTable;
  /** Throws a `Failure` for one that may not be called. */
  checkUrl(url: URL): Promise<void>;
  now(): number;
}

type Names = "create_webhook" | "list_webhooks" | "delete_webhook";

export function webhookOperations({ webhooks, checkUrl, now }: WebhookServices): Operations<Names> {
  function open(input: { tenant?: string }, caller: Caller): [WebhookTable, string] {
    const { tenant } = confined(input, caller);
    if (!webhooks)
      throw new Failure("unsupported", "This stack sends no webhooks. Give its component `webhooks: true`.");
    if (!tenant) throw new Failure("badRequest", "A webhook is one tenant's. Name the tenant.");
    return [webhooks, tenantKeyOf(tenant)];
  }
  return {
    async create_webhook({ url, types, ...input }, caller) {
      const [table, owner] = open(input, caller);
      await checkUrl(new URL(url));
      const id = stableId("webhook", owner, caller.requestId ?? randomUUID());
      if ((await table.list(owner)).filter((other) => other.id !== id).length >= maxPerTenant) {
        throw new Failure("badRequest", `A tenant may have ${maxPerTenant} webhooks. Remove one first.`);
      }
      const made = { id, owner, url, types, createdAt: new Date(now()).toISOString(), deliveries: [] };
      const secret = `whsec_${randomBytes(32).toString("base64")}`;
      const { before, after } = await update(table, made, undefined, (row) =>
        row ? undefined : { formatVersion: 1 as const, ...made, secret },
      );
      const row = after ?? before;
      if (row?.url !== url || row.types?.join() !== types?.join()) {
        throw new Failure("conflict", "This idempotency key was used for another webhook. Use a new key.");
      }
      return { text: `Webhook ${id} was created.`, details: { ...shown(row), secret: row.secret } };
    },
    async list_webhooks(input, caller) {
      const [table, owner] = open(input, caller);
      const rows = (await table.list(owner)).sort((a, b) => a.createdAt.localeCompare(b.createdAt));
      return { text: `Webhooks: ${rows.length}.`, details: { webhooks: rows.map(shown) } };
    },
    async delete_webhook({ id, ...input }, caller) {
      const [table, owner] = open(input, caller);
      const row = await table.get({ owner, id });
      if (!row) throw new Failure("notFound", "There is no such webhook. List the webhooks to find its id.");
      await table.delete(row);
      return { text: `Webhook ${id} is removed.`, details: shown(row) };
    },
  };
}

function shown(row: WebhookRow): Webhook {
  return Webhook.parse({ ...row, url: redactUrl(row.url) });
}
