import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { freezeTime, musicWorld } from "../../../../test/support/music-world.ts";
import { MusicDeliveryRequested } from "../events/music-events.ts";

beforeEach(() => void freezeTime());
afterEach(() => void vi.useRealTimers());

async function finishedTask(context = {}) {
  const world = musicWorld();
  const taskId = await world.start({}, context);
  const { tracks } = await world.run(taskId);
  async function report(outcome, requestId?) {
    const answer = await world.call("report_delivery", { taskId, outcome }, {}, requestId);
    await world.outbox(taskId);
    return answer;
  }
  const requests = () => world.detailsOf("Music Delivery Requested");
  return { world, taskId, tracks, report, requests, wake: world.detailsOf("Music Task Succeeded")[0].wake };
}

it("warns that a final reply is private only where it is", async () => {
  expect((await finishedTask({ visibleReplies: "messageTool" })).wake).toMatch(/final reply is private/);
  expect((await finishedTask()).wake).not.toMatch(/private/);
});

it("asks once for a direct post after a private reply, however often that is reported", async () => {
  const context = { channel: "telegram", chatType: "direct", metadata: { chatId: 42 } };
  const { tracks, report, requests } = await finishedTask(context);
  await report("private");
  await report("private");
  expect(requests()).toMatchObject([{ reason: "private", tracks, context }]);
  expect(MusicDeliveryRequested.parse(requests()[0])).toEqual(requests()[0]);
});

it("asks for a direct post when the wake led to no report", async () => {
  const { world, taskId, requests } = await finishedTask({ deliveryTimeoutSeconds: 90 });
  for (const [seconds, count] of [
    [89, 0],
    [1, 1],
    [1000, 1],
  ]) {
    world.pass(seconds);
    await world.sweep();
    await world.outbox(taskId);
    expect(requests()).toHaveLength(count);
  }
  expect(requests()[0].reason).toBe("noReport");
});

it("asks for nothing once the tracks are delivered", async () => {
  const { world, taskId, report, requests } = await finishedTask({ deliveryTimeoutSeconds: 90 });
  await report("delivered");
  await report("private");
  expect(requests()).toEqual([]);
  expect(world.rows.get(taskId).due).toBeUndefined();
});

it("keeps the task and its tracks when posting fails, and asks again up to five times", async () => {
  const { world, taskId, tracks, report, requests } = await finishedTask();
  for (const requestId of ["a", "a", "b", "c", "d", "e"]) await report("failed", requestId);
  expect(new Set(requests().map(({ eventId }) => eventId)).size).toBe(5);
  expect(await report("failed")).toMatchObject({ isError: true, text: expect.stringContaining("get_task") });
  expect((await world.call("get_task", { taskId })).details).toMatchObject({ state: "succeeded", tracks });
});

it("repeats a completion with the same id and bytes, whatever has happened since", async () => {
  const world = musicWorld();
  const taskId = await world.start();
  world.failOnce("bus.publish", "after");
  await expect(world.run(taskId)).rejects.toThrow();
  await world.call("report_delivery", { taskId, outcome: "delivered" });
  world.pass(60);
  await world.sweep();
  expect(world.events).toEqual([world.events[0], world.events[0]]);
});

it("refuses a report on an active task, and has nothing to deliver for a cancelled one", async () => {
  const world = musicWorld();
  const taskId = await world.start();
  const report = () => world.call("report_delivery", { taskId, outcome: "private" });
  expect(await report()).toMatchObject({ isError: true });
  await world.call("cancel_task", { taskId });
  expect((await report()).text).toMatch(/no tracks/);
});
