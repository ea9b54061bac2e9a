import * as z from "zod";
import type { Config } from "./config.ts";
import { stableId } from "./ids.ts";

const maxTenantChars = 128;

/** Whose a message or a task is. It is kept exactly, since two ids that differ only in case or spaces are two tenants. */
export const Tenant = z
  .string()
  .min(1)
  .refine((id) => id.length <= 2 * maxTenantChars && [...id].length <= maxTenantChars && id.isWellFormed(), {
    error: `must be text of up to ${maxTenantChars} characters.`,
  });

/** Stands for a tenant in keys, queues and metrics, which each forbid some characters. */
export function tenantKeyOf(tenant: string): string {
  return stableId("tenant", tenant);
}

/** A tenant's own limits, with those of `"*"` for any that it does not set. */
export function limitsOf({ tenants }: Config, tenant: string): Config["tenants"][string] {
  return { ...tenants["*"], ...(Object.hasOwn(tenants, tenant) && tenants[tenant]) };
}

/** How many jobs a message's owner may have under way. With no tenant, each session has the limit of `"*"`. */
export function slotLimitOf(config: Config, owner: { tenant?: string; sessionKey?: string }): number | undefined {
  return owner.tenant || owner.sessionKey ? limitsOf(config, owner.tenant ?? "*").maxConcurrent : undefined;
}
