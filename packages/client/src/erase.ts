import { setTimeout as sleep } from "node:timers/promises";
import { Erased } from "@mediabus/core/api/erase-operation";
import type { Operate } from "./operate.ts";

/** One message, task or session, which a `tenant` beside it confines to that tenant's. A `tenant` alone is all of it. */
export type EraseTarget =
  | { messageId: string; taskId?: never; sessionKey?: never; tenant?: string }
  | { taskId: string; messageId?: never; sessionKey?: never; tenant?: string }
  | { sessionKey: string; messageId?: never; taskId?: never; tenant?: string }
  | { tenant: string; messageId?: never; taskId?: never; sessionKey?: never };

export interface EraseOptions {
  /** Called with the counts so far, after each round. */
  onProgress?: (counts: Erased["counts"]) => void;
  /** Stops between rounds. A later call takes up what is left. */
  signal?: AbortSignal;
}

const idlePauseMs = 1000;

/** Calls `erase` until it is done, and adds up what the calls removed. */
export async function erase(
  operate: Operate,
  target: EraseTarget,
  { onProgress, signal }: EraseOptions = {},
): Promise<Erased> {
  const { tenant, ...part } = target;
  // By names and not by values: a session that is `undefined` or misspelt must not turn into the whole tenant.
  const [input, context] = Object.keys(part).length > 0 ? [part, { tenant }] : [{ tenant }];
  const counts = { messages: 0, tasks: 0, objects: 0, rows: 0 };
  for (;;) {
    const { details: round } = await operate("erase", input, { context, signal });
    for (const name of Erased.shape.counts.keyof().options) counts[name] += round.counts[name];
    onProgress?.({ ...counts });
    if (round.done) return { done: true, counts };
    // The server is waiting for work in flight to stop.
    if (!Object.values(round.counts).some(Boolean)) await sleep(idlePauseMs, undefined, { signal });
  }
}
