import * as z from "zod";
import { NewWebhook } from "../api/webhooks.ts";
import type { Table } from "../storage/table.ts";

/** Here `url` is whole. `owner` stands for the tenant. */
export const WebhookRow = NewWebhook.extend({ formatVersion: z.literal(1), revision: z.string(), owner: z.string() });
export type WebhookRow = z.infer<typeof WebhookRow>;

export type WebhookKey = Pick<WebhookRow, "owner" | "id">;

export interface WebhookTable extends Table<WebhookRow, WebhookKey> {
  /** Strongly consistent, so that a webhook gets every event that comes after it was made. */
  list(owner: string): Promise<WebhookRow[]>;
  delete(key: WebhookKey): Promise<void>;
}

export function isWanted(detailType: string, { types }: WebhookRow): boolean {
  return types?.includes(detailType) ?? true;
}
