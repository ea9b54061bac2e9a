import * as z from "zod";

const Delivery = z.object({
  eventId: z.string(),
  type: z.string(),
  at: z.string(),
  attempt: z.number().describe("From 1."),
  outcome: z.enum(["delivered", "retrying", "failed"]).describe("`failed` is the last try of a day's."),
  status: z.number().optional().describe("The receiver's HTTP status."),
  reason: z.string().optional().describe("Why there was no answer. An open set."),
  durationMs: z.number(),
});
export type Delivery = z.infer<typeof Delivery>;

export const Webhook = z.object({
  id: z.string(),
  url: z.string().describe("Without its password and query."),
  types: z.array(z.string()).optional().describe("Unset for every type."),
  createdAt: z.string(),
  deliveries: z.array(Delivery).describe("The last tries, newest first."),
});
export type Webhook = z.infer<typeof Webhook>;

export const NewWebhook = Webhook.extend({
  secret: z.string().describe("Signs each delivery. It is shown this once."),
});
export type NewWebhook = z.infer<typeof NewWebhook>;

export const WebhookList = z.object({ webhooks: z.array(Webhook).describe("Oldest first.") });
export type WebhookList = z.infer<typeof WebhookList>;
