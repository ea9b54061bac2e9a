import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { Place } from "@mediabus/core/http/machine";
import { limitsOf } from "@mediabus/core/tenant";
import type { Tables } from "./tables.ts";

const isUnfinished = "row->>'state' IN ('queued', 'running')";
/** Each tenant may have this share of the backlog, however full others have made it. */
const assuredShare = 0.1;
/** How many requests of a tenant may be read past its limit, to see whether they are repeats. */
const maxOnTrial = 16;

export interface Backlog {
  /** The messages and tasks that are unfinished. */
  size(): number;
  /** `refusal` is a reason that the caller has already found to take no new work. */
  takePlace(tenant: string, mayBeRepeat: boolean, refusal?: Failure): Place;
}

/** What is still being received counts too, or a burst would all get in before any of it showed. */
export function backlogOf({ messages, tasks }: Tables, config: Config, maxBacklog: number): Backlog {
  const [receiving, onTrial] = [new Set<{ tenant: string }>(), new Set<{ tenant: string }>()];
  const count = (condition: string, ...values: string[]): number =>
    messages.count(condition, ...values) + tasks.count(condition, ...values);
  const countIn = (requests: typeof receiving, tenant: string): number =>
    [...requests].filter((request) => request.tenant === tenant).length;
  const size = (): number => count(isUnfinished);

  function refusalFor(tenant: string): Failure | undefined {
    const isFull = size() + receiving.size >= maxBacklog;
    const { maxBacklog: own = Infinity } = limitsOf(config, tenant);
    const limit = Math.min(own, isFull ? Math.ceil(maxBacklog * assuredShare) : Infinity);
    // The plus keeps SQLite from going through all that the tenant has ever sent.
    const held = limit < Infinity ? count(`${isUnfinished} AND +row->>'tenant' = ?`, tenant) : 0;
    if (held + countIn(receiving, tenant) < limit) return undefined;
    return new Failure("rateLimit", "This tenant's backlog is full. Try again shortly.");
  }

  return {
    size,
    takePlace(tenant, mayBeRepeat, refusal = refusalFor(tenant)) {
      if (refusal && (!mayBeRepeat || countIn(onTrial, tenant) >= maxOnTrial)) throw refusal;
      const [request, requests] = [{ tenant }, refusal ? onTrial : receiving];
      requests.add(request);
      return {
        confirm() {
          if (refusal) throw refusal;
        },
        [Symbol.dispose]: () => void requests.delete(request),
      };
    },
  };
}
