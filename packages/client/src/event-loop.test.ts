import { expect, test, vi } from "vitest";
import { eventsIn, recentIds } from "./event-loop.ts";

function deliveryOf(eventId, count = 1) {
  const body = JSON.stringify({ source: "mediabus", "detail-type": "Newer", detail: { eventId } });
  return { body, count, hideFor: vi.fn(async () => {}), acknowledge: vi.fn(async () => {}) };
}

/** Gives a loop over these deliveries, which stops when they run out. */
function loopOver(deliveries, settings = {}) {
  const stopping = new AbortController();
  const waiting = [...deliveries];
  const queue = { receive: async () => waiting.shift() ?? stopping.abort() };
  const loop = { leaseSeconds: 60, signal: stopping.signal, handled: recentIds(), inHand: new Set(), ...settings };
  return eventsIn(queue, loop);
}

const idsIn = async (events) => (await Array.fromAsync(events)).map(({ detail }) => detail.eventId);

test("a repeat is acknowledged and not yielded, even when the first acknowledgement was lost", async () => {
  const deliveries = ["a", "a", "b"].map((id) => deliveryOf(id));
  deliveries[0].acknowledge.mockRejectedValue(new Error("network"));

  expect(await idsIn(loopOver(deliveries))).toEqual(["a", "b"]);
  for (const { acknowledge } of deliveries) expect(acknowledge).toHaveBeenCalledOnce();
});

test.for([
  [1, 0],
  [3, 3],
  [5000, 900],
])("leaving the loop on delivery %i releases the event after %i s, unhandled", async ([count, pause]) => {
  const [delivery, handled] = [deliveryOf("a", count), new Set()];

  for await (const _ of loopOver([delivery], { handled })) break;

  expect(delivery.hideFor.mock.calls).toEqual([[pause]]);
  expect(delivery.acknowledge).not.toHaveBeenCalled();
  expect(handled.size).toBe(0);
});

test("a copy of an event that another loop is handling is put back", async () => {
  const [copy, inHand] = [deliveryOf("a"), new Set()];
  const first = loopOver([deliveryOf("a")], { inHand });
  await first.next();

  expect(await idsIn(loopOver([copy], { inHand }))).toEqual([]);
  await first.return();

  expect(copy.acknowledge).not.toHaveBeenCalled();
  expect(await idsIn(loopOver([copy], { inHand }))).toEqual(["a"]);
});

test("an event that cannot be read is an error, and is kept", async () => {
  const delivery = { ...deliveryOf("a"), body: "{}" };

  await expect(idsIn(loopOver([delivery]))).rejects.toThrow(/not a mediabus event/);
  expect(delivery.acknowledge).not.toHaveBeenCalled();
});

test("only the last 10,000 ids are remembered", () => {
  const ids = recentIds();
  for (let id = 0; id <= 10_000; id++) ids.add(String(id));

  expect(["0", "1", "10000"].map(ids.has)).toEqual([false, true, true]);
});
