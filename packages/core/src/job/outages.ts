import type { Entry } from "../chain/entry.ts";
import type { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import type { Verdict } from "../verdict.ts";
import type { WorkerServices } from "./services.ts";

const failuresToOpen = 3;
const openMs = 30_000;
/** Failures further apart than this are not one outage. It outlasts the longest timeout, and bounds a pause. */
const memoryMs = 15 * 60_000;

interface Health {
  failures: number;
  lastFailedAt: number;
  pausedUntil: number;
}

export interface OutageWatch {
  /** Set while the vendor has asked to be left alone, which holds for every job. */
  pause?: Verdict;
  pausedUntil: number;
  /** Set while it keeps failing. A job with nothing else to try may still call it. */
  outage?: Verdict;
  /** Takes note of a wait that the vendor asks for. */
  onPause(ms: number): Promise<void>;
  /** Takes note of how the call went: with no failure, it succeeded. */
  record(failure?: Failure): Promise<void>;
}

/** What all workers together know of a vendor's health, so that an outage costs a few timeouts and not one a message. */
export async function watchOutage(
  entry: Entry,
  { memos, now }: Pick<WorkerServices, "memos" | "now">,
): Promise<OutageWatch> {
  if (entry.type !== "provider") return { pausedUntil: 0, onPause: async () => {}, record: async () => {} };
  const memoKey = `outage-${stableId(entry.label, entry.kind, entry.baseUrl, entry.keyName)}`;

  async function read(): Promise<Health> {
    const memo = await memos.get(memoKey);
    if (memo?.kind !== "outage") return { failures: 0, lastFailedAt: 0, pausedUntil: 0 };
    const lastFailedAt = Date.parse(memo.lastFailedAt);
    return {
      failures: now() - lastFailedAt < memoryMs ? memo.failures : 0,
      lastFailedAt,
      pausedUntil: memo.pausedUntil ?? 0,
    };
  }

  async function change(changed: (health: Health) => Partial<Health>): Promise<void> {
    const before = await read();
    const { lastFailedAt, ...health } = { ...before, ...changed(before) };
    const about = { memoKey, model: entry.label, ttl: Math.ceil((now() + memoryMs) / 1000) };
    await memos.put({
      formatVersion: 1,
      kind: "outage",
      ...about,
      ...health,
      lastFailedAt: new Date(lastFailedAt).toISOString(),
    });
  }

  const { failures, lastFailedAt, pausedUntil } = await read();
  const passOverUntil = (time: number, why: string): Verdict | undefined => {
    const seconds = Math.ceil((time - now()) / 1000);
    return seconds > 0
      ? { reason: "circuitOpen", message: `Passed over ${why}. It is tried again in ${seconds} s.` }
      : undefined;
  };
  let wasAskedToWait = false;
  return {
    pausedUntil,
    pause: passOverUntil(pausedUntil, "because it asked for a pause"),
    outage:
      failures < failuresToOpen
        ? undefined
        : passOverUntil(lastFailedAt + openMs, `after ${failures} failures in a row`),
    onPause(ms) {
      wasAskedToWait = true;
      return change((health) => ({
        pausedUntil: Math.max(health.pausedUntil, now() + Math.ceil(Math.min(ms, memoryMs))),
      }));
    },
    async record(failure) {
      // A vendor that says how long to wait has said more than a count of failures could.
      if (failure && (wasAskedToWait || failure.reason === "deadline")) return;
      const isOut = ["unavailable", "timeout", "rateLimit"].includes(failure?.reason ?? "");
      if (isOut) await change((health) => ({ failures: health.failures + 1, lastFailedAt: now() }));
      else if (failures > 0) await change(() => ({ failures: 0 }));
    },
  };
}
