import * as z from "zod";
import { Tenant } from "../tenant.ts";

export const SessionKey = z.string().min(1).max(1024);

const time = z.union([z.iso.datetime({ offset: true }), z.iso.date()], {
  error: "must be a time such as 2026-01-31T12:00:00Z, or a day such as 2026-01-31.",
});

/** What narrows a list of messages or of tasks, and pages it. All that are given must hold. */
export const filters = {
  sessionKey: SessionKey.optional().describe("Only this session's."),
  tenant: Tenant.optional().describe("Only this tenant's."),
  since: time.optional().describe("Only those created at this time or later. A day is in UTC."),
  until: time.optional().describe("Only those created at this time or earlier. A day counts to its end."),
  limit: z.int().min(1).max(100).default(20),
  cursor: z.string().max(200).optional().describe("From the page before."),
};
