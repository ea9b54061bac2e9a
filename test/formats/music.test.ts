import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { musicEvents } from "@mediabus/core/events/music-events";
import { readSession } from "@mediabus/core/music/admit";
import { SessionRow, TaskRow } from "@mediabus/core/music/task-row";
import { afterEach, expect, test, vi } from "vitest";
import { freezeTime, musicWorld } from "../support/music-world.ts";

// These files are what the first format stored and published. They are never regenerated.
const folder = join(import.meta.dirname, "v1/music");
const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
const named = (prefix) => readdirSync(folder).filter((name) => name.startsWith(prefix));

afterEach(() => void vi.useRealTimers());

test.each(named("task-"))("%s is read whole, and taken to its end", async (name) => {
  const row = TaskRow.parse(read(name));
  expect(row).toEqual(read(name));

  freezeTime();
  const world = musicWorld();
  world.rows.set(row.taskId, row);
  world.executions.set(row.taskId, { taskId: row.taskId, status: "running" });
  world.pass(200);
  await world.run(row.taskId);
  for (const job of world.jobs.keys()) world.jobs.set(job, "done");
  const task = await world.run(row.taskId);

  expect(task.state).toBe(row.endedAt ? row.state : "succeeded");
  expect(world.events).not.toEqual([]);
  for (const { type, detailType, detail } of row.owed) {
    if (type === "event") expect(world.events).toContainEqual({ detailType, detail });
  }
});

test("a session's lock is found under the same key", async () => {
  const lock = SessionRow.parse(read("session-lock.json"));
  const tasks = {
    getSession: async (id) => (id === lock.taskId ? lock : undefined),
    get: async (taskId) => ({ taskId }),
  };
  expect((await readSession("telegram:42", tasks)).latest).toEqual({ taskId: read("task-queued.json").taskId });
});

test("every type of event is read whole", () => {
  const events = named("event-").map(read);
  expect(events.map((event) => event["detail-type"]).sort()).toEqual(Object.keys(musicEvents).sort());
  for (const event of events) expect(musicEvents[event["detail-type"]].parse(event.detail)).toEqual(event.detail);
});
