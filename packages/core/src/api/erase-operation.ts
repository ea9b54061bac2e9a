import * as z from "zod";
import { Tenant } from "../tenant.ts";
import { SessionKey } from "./filters.ts";

/** The arguments of `erase`. With `context.tenant`, the call reaches only what is that tenant's. */
export const EraseArguments = z
  .strictObject({
    messageId: z.string().min(1).max(200).optional().describe("One message."),
    taskId: z.string().min(1).max(200).optional().describe("One music task, with its tracks."),
    sessionKey: SessionKey.optional().describe("Every message and music task of this session."),
    tenant: Tenant.optional().describe("Every message and music task of this tenant."),
  })
  .refine((given) => Object.values(given).filter((value) => value !== undefined).length === 1, {
    error: "must have exactly one of messageId, taskId, sessionKey and tenant.",
  });
export type EraseArguments = z.infer<typeof EraseArguments>;

/** The `details` of `erase`. */
export const Erased = z.object({
  done: z.boolean().describe("False while there is more to erase. Call again until it is true."),
  counts: z
    .object({
      messages: z.number(),
      tasks: z.number(),
      objects: z.number().describe("Versions of objects, in both buckets."),
      rows: z.number().describe("Jobs, stored readings and session locks."),
    })
    .describe("What this call removed."),
});
export type Erased = z.infer<typeof Erased>;
