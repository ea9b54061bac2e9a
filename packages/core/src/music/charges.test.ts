import { randomUUID } from "node:crypto";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { configWith, freezeTime, music, musicWorld } from "../../../../test/support/music-world.ts";
import { Failure } from "../failure.ts";
import { reportUsage } from "../operations/usage.ts";

beforeEach(() => void freezeTime());
afterEach(() => void vi.useRealTimers());

const clip = "google/lyria-3-clip-preview";

function pricedWorld(prices, fallbacks = []) {
  const musicGenerationModel = { primary: clip, fallbacks, prices };
  const config = configWith({ musicGenerationModel, mediaGenerationAutoProviderFallback: false });
  const world = musicWorld({ ...config, tenants: { acme: { dailyBudgetUsd: 1 } } });
  return Object.assign(world, {
    begin: (args = {}) => world.start(args, { tenant: "acme" }),
    usage: () => reportUsage({ tenant: "acme" }, world.services.ledger),
  });
}

test("a track costs its request and its minutes, and past the budget a free model makes the next", async () => {
  const world = pricedWorld({ [clip]: { perRequestUsd: 0.01, perMinuteUsd: 0.6 }, minimax: {} }, ["minimax"]);
  expect((await world.run(await world.begin())).attempts).toMatchObject([{ model: clip, costUsd: 1.1 }]);
  expect((await world.run(await world.begin())).attempts).toMatchObject([
    { model: clip, outcome: "skipped", reason: "budget" },
    { outcome: "ok" },
  ]);
  expect(await world.usage()).toMatchObject({
    messages: 0,
    models: [
      { model: clip, calls: 1, costUsd: 1.1 },
      { model: "minimax/music-2.6", calls: 1, costUsd: 0 },
    ],
  });
});

test("with no free model the task fails as budget, without waiting for the last one's outbox", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 1 } });
  await world.step(await world.begin());
  expect(await world.run(await world.begin())).toMatchObject({ state: "failed", error: { reason: "budget" } });
  expect(world.paid).toHaveLength(1);
});

test("a model that a caller names has its provider's price, and its name stays out of the ledger", async () => {
  const world = pricedWorld({ google: { perRequestUsd: 0.25 }, "*": { perRequestUsd: 9 } });
  await world.run(await world.begin({ model: "google/lyria-for-anna" }));
  expect((await world.usage()).models).toEqual([{ model: "google/*", calls: 1, costUsd: 0.25 }]);
});

test("a refused request costs nothing, and an empty reply's charge outlives the next request", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 0.25 } }, ["google/lyria-3-pro-preview", "minimax"]);
  const replies = [new Failure("empty", "No track."), new Failure("quota", "No."), new Failure("quota", "No.")];
  world.reply = async (model) => (model.startsWith("google") ? Promise.reject(replies.shift()) : music);
  const taskId = await world.begin();
  world.failOnce("ledger.add", "before");
  await expect(world.step(taskId)).rejects.toThrow("ledger.add failed");
  expect(await world.run(taskId)).toMatchObject({ state: "succeeded" });
  expect((await world.usage()).costUsd).toBe(0.5);
});

test("a request that is cancelled after it was sent is paid for", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 0.25 } });
  const taskId = await world.begin();
  world.reply = () => world.call("cancel_task", { taskId }).then(() => music);
  expect(await world.run(taskId)).toMatchObject({ state: "cancelled", attempts: [{ costUsd: 0.25 }] });
  expect((await world.usage()).costUsd).toBe(0.25);
});

test("under a budget, a model with no price is not called", async () => {
  const world = pricedWorld({});
  expect((await world.run(await world.begin())).attempts).toMatchObject([{ outcome: "skipped", reason: "budget" }]);
});

test("a track that will not play is paid for, by the length that was asked for", async () => {
  const world = pricedWorld({ "*": { perMinuteUsd: 0.5 } });
  world.reply = () => Promise.reject(new Failure("unreadable", "The track holds no sound."));
  expect(await world.run(await world.begin())).toMatchObject({ state: "failed", attempts: [{ costUsd: 0.5 }] });
});

test("a job whose track cannot be fetched is paid for", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 0.25 } });
  world.intercept = (call, effect) =>
    call === "jobs.poll" ? Promise.reject(new Failure("notFound", "Gone.")) : effect();
  const taskId = await world.begin({ model: "comfy" });
  await world.step(taskId);
  const { attempts } = await world.run(taskId);
  expect(attempts[0]).toMatchObject({ model: "comfy/workflow", reason: "notFound", costUsd: 0.25 });
});

test("a job whose reply was lost is stopped under the id that its vendor gave it", async () => {
  const world = pricedWorld({ "*": {} });
  const stop = vi.fn(async () => {});
  const submit = () => Promise.reject(new Failure("unavailable", "The connection failed."));
  world.services.connect = async () => ({ submit, jobs: { find: async () => "their-id", stop } });
  await world.step(await world.begin({ model: "comfy" }));
  expect(stop).toHaveBeenCalledWith("their-id", expect.anything());
});

test("a refusal that reports its tokens is paid for", async () => {
  const world = pricedWorld({ "*": { perMillionInputTokensUsd: 100 } });
  const usage = { inputTokens: 1000 };
  world.reply = () => Promise.reject(Object.assign(new Failure("contentPolicy", "No."), { usage }));
  expect((await world.run(await world.begin())).attempts).toMatchObject([{ usage, costUsd: 0.1 }]);
});

async function burst(world, count, args = {}) {
  const ids = [];
  for (let at = 0; at < count; at++) ids.push(await world.start(args, { tenant: "acme", sessionKey: randomUUID() }));
  return Promise.all(ids.map((taskId) => world.run(taskId)));
}

test.for([
  [{ perRequestUsd: 1 }, 1],
  [{ perRequestUsd: 0.3 }, 4],
  [{ perMinuteUsd: 0.5 }, 2],
])("a burst of twenty at %j makes %i calls, as they would one by one", async ([price, calls]) => {
  const world = pricedWorld({ "*": price });
  const tasks = await burst(world, 20);
  expect(world.paid).toHaveLength(calls);
  expect(tasks.filter(({ error }) => error?.reason === "budget")).toHaveLength(20 - calls);
  expect((await world.usage()).models).toMatchObject([{ calls }]);
});

test("a job at a vendor holds its price for as long as it runs", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 1 } });
  await burst(world, 1, { model: "comfy" });
  expect(await burst(world, 1)).toMatchObject([{ error: { reason: "budget" } }]);
});

test("what was set aside for a refused call, or for one that was never made, is free again", async () => {
  const world = pricedWorld({ "*": { perRequestUsd: 1 } });
  const taskId = await world.begin();
  world.failOnce("tasks.swap", "before");
  await expect(world.step(taskId)).rejects.toThrow();
  await world.call("cancel_task", { taskId });
  world.reply = () => Promise.reject(new Failure("quota", "No."));
  await burst(world, 5);
  expect(await world.usage()).toMatchObject({ costUsd: 0, models: [] });
  world.reply = async () => music;
  expect(await burst(world, 1)).toMatchObject([{ state: "succeeded" }]);
});
