import { StackFeatures } from "@mediabus/core/api/message-operations";
import type { Call } from "./api.ts";
import { MediabusError } from "./error.ts";

export type HasFeature = (feature: "privateUrls" | "tenants") => Promise<boolean>;

/** Asks the stack what it can do. Only a yes is remembered, so that an upgrade is noticed. */
export function featureChecker(call: Call): HasFeature {
  let known: string[] = [];
  let asking: Promise<string[]> | undefined;

  async function ask(): Promise<string[]> {
    try {
      return (await call(StackFeatures, { operation: "list_features" })).details.features;
    } catch (error) {
      // The first release does not know the question.
      if (error instanceof MediabusError && error.reason === "badRequest") return [];
      throw error;
    } finally {
      asking = undefined;
    }
  }

  return async (feature) => {
    if (!known.includes(feature)) {
      asking ??= ask();
      known = await asking;
    }
    return known.includes(feature);
  };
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
