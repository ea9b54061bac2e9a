import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { configWith, freezeTime, musicWorld } from "../../../../test/support/music-world.ts";

beforeEach(freezeTime);
afterEach(() => void vi.useRealTimers());

const day = 86_400;
const ask = async (world) =>
  (await world.call("music_generate", { prompt: "jazz" }, { sessionKey: "chat" }, "update-1")).details.taskId;
const running = (world) => [...world.executions].flatMap(([name, { status }]) => (status === "running" ? [name] : []));

/** A ComfyUI job is started and cancelled, which takes both of a task's names, and then the rows expire. */
async function worldWithUsedNames() {
  const world = musicWorld(configWith({ musicGenerationModel: { primary: "comfy" } }));
  const taskId = await ask(world);
  await world.outbox(taskId);
  await world.run(taskId);
  await world.call("cancel_task", { taskId });
  await world.outbox(taskId);
  for (const name of running(world)) await world.step(name);
  world.pass(31 * day);
  world.rows.clear();
  world.jobs.clear();
  expect(await ask(world)).toBe(taskId);
  return { world, taskId };
}

describe("a task whose id an expired one had", () => {
  it("is started once, however often the outbox and the sweeper come by", async () => {
    const { world, taskId } = await worldWithUsedNames();
    world.failOnce("executions.start", "after", 1);
    await expect(world.outbox(taskId)).rejects.toThrow();
    await world.outbox(taskId);
    await world.sweep();

    expect(running(world)).toHaveLength(1);
    await world.step(running(world)[0]);
    for (const job of world.jobs.keys()) world.jobs.set(job, "done");
    await world.step(running(world)[0]);
    expect(world.rows.get(taskId).state).toBe("succeeded");
  });

  it("is not started again when the first name is forgotten", async () => {
    const { world, taskId } = await worldWithUsedNames();
    await world.outbox(taskId);
    world.executions.delete(taskId);
    await world.sweep();

    expect(running(world)).toHaveLength(1);
  });

  it("is started by the sweeper, where the first release took it for started", async () => {
    const { world, taskId } = await worldWithUsedNames();
    const row = world.rows.get(taskId);
    world.rows.set(taskId, { ...row, owed: [], outbox: undefined, dueAt: row.createdAt });
    await world.sweep();

    expect(world.rows.get(taskId).state).toBe("queued");
    expect(running(world)).toHaveLength(1);
  });

  it("is cancelled by stopping its execution, and has its job stopped", async () => {
    const { world, taskId } = await worldWithUsedNames();
    await world.outbox(taskId);
    const [name] = running(world);
    await world.step(name);
    world.executions.get(name).status = "stopped";
    await world.sweep();
    await world.outbox(taskId);
    await world.step(running(world)[0]);

    expect(world.rows.get(taskId).state).toBe("cancelled");
    expect([...world.jobs.values()]).toEqual(["stopped"]);
  });
});

it("does not start a task again whose own execution has ended", async () => {
  const world = musicWorld();
  const taskId = await ask(world);
  world.failOnce("executions.start", "after");
  await expect(world.outbox(taskId)).rejects.toThrow();
  world.executions.get(taskId).status = "stopped";
  await world.outbox(taskId);

  expect([...world.executions.keys()]).toEqual([taskId]);
});
