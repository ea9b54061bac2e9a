import { setTimeout as sleep } from "node:timers/promises";
import type { Delivery, EventQueue } from "./event-queue.ts";
import { type MediabusEvent, parseEvent } from "./parse-event.ts";
import type { HandledEvents } from "./subscription.ts";

interface Loop {
  types?: readonly string[];
  leaseSeconds: number;
  signal: AbortSignal;
  handled: HandledEvents;
  /** The events that this subscription's loops are handling now. */
  inHand: Set<string>;
}

const maxRecentIds = 10_000;
const longestPauseSeconds = 900;

/** Yields each event, and acknowledges it only when it is asked for the next. */
export async function* eventsIn(queue: Pick<EventQueue, "receive">, loop: Loop): AsyncGenerator<MediabusEvent> {
  const { leaseSeconds, signal } = loop;
  while (!signal.aborted) {
    const delivery = await queue.receive(leaseSeconds, signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
    if (!delivery) continue;
    const endLease = holdLease(delivery, leaseSeconds);
    let isDone = false;
    try {
      isDone = yield* offer(parseEvent(delivery.body), loop);
    } finally {
      await endLease();
      // Should either fail, the lease runs out and the event comes again. One that is handled is then known as such.
      await (isDone ? delivery.acknowledge() : delivery.hideFor(pauseAfter(delivery))).catch(() => {});
    }
  }
}

/** Gives whether the event needs no more handling. */
async function* offer(event: MediabusEvent, { types, handled, inHand }: Loop): AsyncGenerator<MediabusEvent, boolean> {
  const { eventId } = event.detail;
  // It was queued while the subscription asked for other types.
  if (types && !types.includes(event.type)) return true;
  // The loop that has it may yet fail, and this may be the only copy.
  if (inHand.has(eventId)) return false;
  inHand.add(eventId);
  try {
    if (await handled.has(eventId)) return true;
    yield event;
    await handled.add(eventId);
    return true;
  } finally {
    inHand.delete(eventId);
  }
}

/** Keeps the event from other readers. Ending it waits for a renewal on its way, which would undo a release. */
function holdLease(delivery: Delivery, seconds: number): () => Promise<void> {
  const ended = new AbortController();
  async function renew(): Promise<void> {
    // Three tries to a lease, so one that fails loses nothing.
    while (await sleep((seconds * 1000) / 3, true, { signal: ended.signal, ref: false }).catch(() => false)) {
      await delivery.hideFor(seconds).catch(() => {});
    }
  }
  const renewing = renew();
  return () => {
    ended.abort();
    return renewing;
  };
}

/** 0 s, 1 s, 3 s, 7 s and so on, so that an event which always fails holds up no others. */
function pauseAfter({ count }: Delivery): number {
  return Math.min(2 ** (count - 1) - 1, longestPauseSeconds);
}

export function recentIds(): HandledEvents {
  const ids = new Set<string>();
  return {
    has: (id) => ids.has(id),
    add(id) {
      const [oldest = ""] = ids.add(id);
      if (ids.size > maxRecentIds) ids.delete(oldest);
    },
  };
}
