import * as z from "zod";
import { Tenant } from "../tenant.ts";

const moment = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: "must be a day such as 2026-01-31, or a time such as 2026-01-31T12:00:00Z.",
});

/** Usage is kept by UTC day, so `since` and `until` each stand for the whole of their day. */
export const UsageArguments = z.strictObject({
  tenant: Tenant.optional().describe("Without it, the usage of the messages and tasks that name no tenant."),
  since: moment.optional().describe("The first UTC day. Default: the oldest that is kept."),
  until: moment.optional().describe("The last UTC day, which is included. Default: today."),
});
export type UsageArguments = z.infer<typeof UsageArguments>;

const totals = {
  messages: z.number().describe("Messages that were read, each counted once, on the day that it arrived."),
  costUsd: z.number().describe("By the prices in the config, music included."),
};

/** The `details` of `usage`. */
export const UsageReport = z.object({
  ...totals,
  storedBytes: z.number().optional().describe("On `serve`: what the tenant's files and results take now."),
  days: z.array(z.object({ day: z.string(), ...totals })).describe("Oldest first. A day with no usage is left out."),
  models: z
    .array(z.object({ model: z.string(), calls: z.number(), costUsd: z.number() }))
    .describe("The models that have a price, dearest first."),
});
export type UsageReport = z.infer<typeof UsageReport>;
