import type { Call } from "./api.ts";
import { MediabusError } from "./error.ts";

export type HasFeature = (feature: "privateUrls" | "tenants") => Promise<boolean>;

export function featureChecker(_call: Call): HasFeature {
  return async () => true;
}

/** An older stack would take the message or the task, and drop these fields without a word. */
export async function requireTenants(hasFeature: HasFeature): Promise<void> {
  if (await hasFeature("tenants")) return;
  const problem = "This stack would ignore tenant, idempotencyKey and options, so nothing was sent.";
  throw new MediabusError("unsupported", `${problem} Upgrade the stack, or leave them out.`);
}

/** Makes no call in a tenant's name to a stack that would treat it as anyone's. */
export function guardTenant(call: Call, hasFeature: HasFeature): Call {
  return async (details, request) => {
    const { tenant } = (request.context ?? {}) as { tenant?: unknown };
    if (tenant !== undefined && tenant !== null) await requireTenants(hasFeature);
    return call(details, request);
  };
}
