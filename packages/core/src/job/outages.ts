import type { Entry } from "../chain/entry.ts";
import type { Failure } from "../failure.ts";
import { stableId } from "../ids.ts";
import type { Verdict } from "../verdict.ts";
import type { WorkerServices } from "./services.ts";

const failuresToPause = 3;
const pauseMs = 30_000;
/** Failures further apart than this are not one outage. It outlasts the longest timeout. */
const memoryMs = 15 * 60_000;

export interface OutageWatch {
  /** Set while the entry is to be passed over. */
  refusal?: Verdict;
  /** Takes note of how the call went: with no failure, it succeeded. */
  record(failure?: Failure): Promise<void>;
}

/** What all workers together know of a vendor's health, so that an outage costs a few timeouts and not one a message. */
export async function watchOutage(
  entry: Entry,
  { memos, now }: Pick<WorkerServices, "memos" | "now">,
): Promise<OutageWatch> {
  if (entry.type !== "provider") return { record: async () => {} };
  const memoKey = `outage-${stableId(entry.label, entry.kind, entry.baseUrl, entry.keyName)}`;
  const read = async (): Promise<{ failures: number; quietMs: number }> => {
    const memo = await memos.get(memoKey);
    const quietMs = memo?.kind === "outage" ? now() - Date.parse(memo.lastFailedAt) : Infinity;
    return { failures: memo?.kind === "outage" && quietMs < memoryMs ? memo.failures : 0, quietMs };
  };
  const write = (failures: number): Promise<void> =>
    memos.put({
      formatVersion: 1,
      kind: "outage",
      memoKey,
      model: entry.label,
      failures,
      lastFailedAt: new Date(now()).toISOString(),
      ttl: Math.ceil((now() + memoryMs) / 1000),
    });

  const { failures, quietMs } = await read();
  const seconds = Math.ceil((pauseMs - quietMs) / 1000);
  const message = `Passed over after ${failures} failures in a row. It is tried again in ${seconds} s.`;
  return {
    refusal: failures >= failuresToPause && seconds > 0 ? { reason: "circuitOpen", message } : undefined,
    async record(failure) {
      if (failure?.reason === "unavailable" || failure?.reason === "timeout") await write((await read()).failures + 1);
      else if (failures > 0) await write(0);
    },
  };
}
