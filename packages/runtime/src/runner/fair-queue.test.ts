import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { FairQueue } from "./fair-queue.ts";

/** A queue whose only place is taken until `release`, and the order in which the rest then ran. */
function heldQueue() {
  const queue = new FairQueue(1);
  const gate = Promise.withResolvers<void>();
  const ran: string[] = [];
  queue.add("first", "first", () => gate.promise);
  const add = (id: string, label = id) => queue.add(id[0], id, async () => void ran.push(label));
  return { add, ran, release: gate.resolve };
}

test("groups take turns, each in its own order", async () => {
  const { add, ran, release } = heldQueue();
  for (const id of ["a1", "a2", "a3", "b1", "c1", "b2"]) add(id);
  release();
  await vi.waitFor(() => expect(ran).toEqual(["a1", "b1", "c1", "a2", "b2", "a3"]));
});

test("a group with nothing running may take a spare place, and one that has may not", async () => {
  const queue = new FairQueue(1, 1);
  const started: string[] = [];
  for (const id of ["a1", "a2", "b1", "c1"]) queue.add(id[0], id, () => new Promise(() => started.push(id)));
  await nextTurn();
  expect(started).toEqual(["a1", "b1"]);
});

test("work that is added again while it waits keeps its place, and runs once", async () => {
  const { add, ran, release } = heldQueue();
  add("a1");
  add("a2");
  add("a1", "a1 again");
  release();
  await vi.waitFor(() => expect(ran).toEqual(["a1 again", "a2"]));
});

test("as many run at once as there are places", async () => {
  const queue = new FairQueue(3);
  const counts = { running: 0, most: 0, ended: 0 };
  for (let index = 0; index < 10; index++) {
    queue.add("a", String(index), async () => {
      counts.most = Math.max(counts.most, ++counts.running);
      await nextTurn();
      counts.running--;
      counts.ended++;
    });
  }
  await vi.waitFor(() => expect(counts).toEqual({ running: 0, most: 3, ended: 10 }));
});
