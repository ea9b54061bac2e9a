import { randomUUID } from "node:crypto";
import type { MessageServices } from "../message/services.ts";
import { update } from "../storage/table.ts";

const owner = "waiting callers";

/** Under a quota this large, callers are not counted, which would cost each of them two writes. */
const ampleConcurrency = 100;

/** Each caller's work takes an execution too, and ingest and the outbox need theirs. */
export const seatsUnder = (concurrency: number): number =>
  concurrency < ampleConcurrency ? Math.max(Math.floor((concurrency - 2) / 2), 1) : Infinity;

/** One of so many seats, or nothing if all are taken. That of a caller who has died is free after `seconds`. */
export async function takeSeat(
  { seats, seconds }: { seats: number; seconds: number },
  { slots, now }: Pick<MessageServices, "slots" | "now">,
): Promise<AsyncDisposable | undefined> {
  if (seats === Infinity) return new AsyncDisposableStack();
  const seat = { messageId: randomUUID(), jobId: "", since: now(), until: now() + seconds * 1000 };
  let isSeated = false;
  await update(slots, owner, await slots.get(owner), (row) => {
    const held = row?.held.filter(({ until }) => until > now()) ?? [];
    isSeated = held.length < seats;
    const ttl = Math.ceil(seat.until / 1000);
    return isSeated
      ? { formatVersion: 1 as const, owner, place: "held" as const, held: [...held, seat], ttl }
      : undefined;
  });
  const leave = async (): Promise<void> => {
    const others = ({ messageId }: { messageId: string }): boolean => messageId !== seat.messageId;
    await update(slots, owner, await slots.get(owner), (row) => row && { ...row, held: row.held.filter(others) });
  };
  return isSeated ? { [Symbol.asyncDispose]: leave } : undefined;
}
