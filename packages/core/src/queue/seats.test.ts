import { expect, test } from "vitest";
import { memoryWorld } from "../../../../test/support/memory-world.ts";
import { seatsUnder, takeSeat } from "./seats.ts";

test("under a quota of 10, four callers wait, and a seat comes free when one leaves or dies", async () => {
  const world = memoryWorld({});
  const take = () => takeSeat({ seats: seatsUnder(10), seconds: 60 }, world.services);
  const seats = await Promise.all(Array.from({ length: 6 }, take));
  expect(seats.filter(Boolean)).toHaveLength(4);

  await seats.find(Boolean)[Symbol.asyncDispose]();
  expect([await take(), await take()]).toEqual([expect.anything(), undefined]);
  world.clock += 61_000;
  expect(await take()).toBeDefined();
});
