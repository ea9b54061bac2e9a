import * as z from "zod";
import type { Exchange } from "./route.ts";

export const WaitQuery = z.strictObject({
  wait: z.number().min(0).default(0).describe("Seconds to wait for the end. A server may stop sooner."),
});

/** Gives a row once it has ended, or as it is when the time is up, the caller has gone or the server stops. */
export async function waitForEnd<Row>(
  { backend, http }: Exchange,
  seconds: number,
  { id, read, isActive }: { id: string; read(): Promise<Row>; isActive(row: NoInfer<Row>): boolean },
): Promise<Row> {
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), Math.min(seconds, backend.limits.maxWaitSeconds) * 1000);
  const signal = AbortSignal.any([over.signal, http.req.raw.signal, backend.machine?.stopping ?? over.signal]);
  try {
    for (;;) {
      // Asked for ahead of the read, so that no change can fall between the two.
      const change = backend.nextChange(id, signal);
      const row = await read();
      if (!isActive(row) || seconds === 0 || signal.aborted) return row;
      await change;
    }
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}
