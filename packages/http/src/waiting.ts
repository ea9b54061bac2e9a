import * as z from "zod";
import type { Exchange } from "./route.ts";

export const WaitQuery = z.strictObject({
  wait: z.number().min(0).default(0).describe("Seconds to wait for the end. A server may stop sooner."),
});

/** Gives a row once it has ended, or as it is when the time is up, the caller has gone or the server stops. */
export async function waitForEnd<Row>(
  exchange: Exchange,
  seconds: number,
  { id, read, isActive }: { id: string; read(): Promise<Row>; isActive(row: NoInfer<Row>): boolean },
): Promise<Row> {
  const { backend, http } = exchange;
  await using seat = new AsyncDisposableStack();
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), Math.min(seconds, backend.limits.maxWaitSeconds) * 1000);
  const signal = AbortSignal.any([over.signal, http.req.raw.signal, backend.machine?.stopping ?? over.signal]);
  try {
    for (;;) {
      // Asked for ahead of the read, so that no change can fall between the two.
      const change = backend.nextChange(id, signal);
      const row = await read();
      if (!isActive(row) || seconds === 0 || signal.aborted) return row;
      // The work is accepted, so a caller with no seat gets it as it stands, and asks again.
      if (!(await isSeated(exchange, seat))) return row;
      await change;
    }
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}

const seated = new WeakSet<Exchange>();

/** Whether this caller may wait. A seat that it takes for that is left when `held` is disposed of. */
export async function isSeated(exchange: Exchange, held: AsyncDisposableStack): Promise<boolean> {
  if (!exchange.backend.takeSeat || seated.has(exchange)) return true;
  if (!held.use(await exchange.backend.takeSeat())) return false;
  seated.add(exchange);
  held.defer(() => void seated.delete(exchange));
  return true;
}
