import { expect, test } from "vitest";
import { music, musicWorld } from "../../../../test/support/music-world.ts";

test("a task tells the time by the clock that it is given", async () => {
  const world = musicWorld();
  let time = Date.UTC(2001, 0, 1);
  world.now = () => time;
  world.reply = async () => {
    time += 5000;
    return music;
  };

  const taskId = await world.start({}, { deliveryTimeoutSeconds: 60 });
  expect(await world.run(taskId)).toMatchObject({
    createdAt: "2001-01-01T00:00:00.000Z",
    endedAt: "2001-01-01T00:00:05.000Z",
    expiresAt: "2001-01-31T00:00:00.000Z",
    attempts: [{ durationMs: 5000 }],
  });
  await world.sweep();
  expect(world.rows.get(taskId).delivery).toBe("pending");
  time += 60_000;
  await world.sweep();
  expect(world.rows.get(taskId).delivery).toBe("requested");
});
