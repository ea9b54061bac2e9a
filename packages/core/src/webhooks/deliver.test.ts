import { expect, test } from "vitest";
import { deliver } from "./deliver.ts";

test("a dead receiver is tried with growing waits, for a day", async () => {
  let now = 0;
  let row = { id: "w", owner: "o", url: "", secret: "whsec_AAAA", deliveries: [] };
  const services = {
    webhooks: { get: async () => row, swap: async (_, next) => (row = next) },
    results: { getText: async () => "{}" },
    telemetry: { count() {}, warn() {} },
    post: async () => 503,
    now: () => now,
  };
  const waits = [];
  do {
    const dispatch = { webhookId: "w", attempt: waits.length + 1, createdAt: new Date(0).toISOString() };
    now += 1000 * (waits[waits.push(await deliver(dispatch, services)) - 1] ?? 0);
  } while (waits.at(-1));

  expect(waits.slice(0, 8)).toEqual([1, 5, 30, 120, 300, 900, 900, 900]);
  expect(Math.floor(now / 3_600_000)).toBe(24);
  expect(row.deliveries.map(({ outcome }) => outcome)).toEqual(["failed", ...Array(9).fill("retrying")]);
});
