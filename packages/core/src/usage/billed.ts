import type { Usage } from "../attempt.ts";
import { Failure } from "../failure.ts";

/** Far past any bill for one call. Beyond it a number is a server's fault. */
const maxBilled = 1e9;

/** The amounts that can be true, if there are any. */
export function billedIn(usage: Usage = {}): Usage | undefined {
  const amounts = Object.entries(usage).filter(([, amount]) => amount >= 0 && amount <= maxBilled);
  if (amounts.length === 0) return undefined;
  return Object.fromEntries(amounts.map(([name, amount]) => [name, Math.round(amount * 1000) / 1000]));
}

/** A vendor bills for an answer whether or not we can use it, so a `Failure` carries the answer's usage on. */
export function throwBilled(error: unknown, usage: Usage | undefined): never {
  const billed = billedIn(usage);
  if (error instanceof Failure && Object.values(billed ?? {}).some(Boolean)) error.usage = billed;
  throw error;
}

/** What `judge` makes of an answer, with that answer's usage, also if it throws. */
export function withUsage<Value extends object>(
  usage: Usage | undefined,
  judge: () => Value,
): Value & { usage?: Usage } {
  try {
    return { ...judge(), ...(usage && { usage }) };
  } catch (error) {
    return throwBilled(error, usage);
  }
}
