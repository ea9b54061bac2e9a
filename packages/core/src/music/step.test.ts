import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { configWith, freezeTime, music, musicWorld } from "../../../../test/support/music-world.ts";
import { Failure } from "../failure.ts";

beforeEach(() => void freezeTime());
afterEach(() => void vi.useRealTimers());

const outcomes = ({ attempts }) => attempts.map(({ model, reason = "ok" }) => `${model.split("/")[0]} ${reason}`);
const comfyOnly = () =>
  musicWorld(configWith({ musicGenerationModel: "comfy", mediaGenerationAutoProviderFallback: false }));
const failWith =
  (reason, only = "") =>
  async (model) => {
    if (model.startsWith(only)) throw new Failure(reason, `It is ${reason}.`);
    return music;
  };

describe("a blocking provider", () => {
  it("gives every attempt when all fail", async () => {
    const world = musicWorld(
      configWith({
        musicGenerationModel: { primary: "google", fallbacks: ["acme/tune", "minimax"] },
        mediaGenerationAutoProviderFallback: false,
      }),
    );
    world.reply = failWith("quota");
    const task = await world.run(await world.start());
    expect(outcomes(task)).toEqual(["google quota", "acme unsupported", "minimax quota"]);
    expect(task.error.reason).toBe("quota");
    expect(task.error.message.split("\n")).toHaveLength(3);
    expect(world.detailsOf("Music Task Failed")[0].wake).toContain(task.error.message);
  });

  it("tries Lyria once more after an answer without audio, and then falls back", async () => {
    const world = musicWorld();
    world.reply = failWith("empty", "google");
    expect(outcomes(await world.run(await world.start()))).toEqual(["google empty", "google empty", "minimax ok"]);
  });

  it("does not try a blocked prompt again", async () => {
    const world = musicWorld();
    world.reply = failWith("contentPolicy", "google");
    expect(outcomes(await world.run(await world.start()))).toEqual(["google contentPolicy", "minimax ok"]);
  });

  it("reports the settings of the model that made the track", async () => {
    const world = musicWorld();
    world.reply = failWith("auth", "google");
    const task = await world.run(await world.start({ durationSeconds: 240 }));
    expect(task).toMatchObject({ applied: { durationSeconds: 240 }, ignoredOverrides: [] });
    expect(task.warnings).toEqual([expect.stringContaining("240 s is only a hint")]);
    expect(world.detailsOf("Music Task Succeeded")[0].wake).toContain("(audio/mpeg, 109 s)");
    expect(world.paid.map(({ order }) => order.durationSeconds)).toEqual([undefined, 240]);
  });

  it("waits out a call of three minutes, while a second step stands by", async () => {
    const world = musicWorld();
    const reply = Promise.withResolvers();
    world.reply = () => reply.promise;
    const taskId = await world.start({ model: "minimax" });
    const running = world.run(taskId);
    await vi.waitUntil(() => world.paid.length);
    await vi.advanceTimersByTimeAsync(180_000);
    expect(await world.step(taskId)).toMatchObject({ next: "poll" });
    reply.resolve(music);
    expect(outcomes(await running)).toEqual(["minimax ok"]);
    expect(world.paid).toHaveLength(1);
  });

  it("is hung up on after a cancel, and no other is called", async () => {
    const world = musicWorld();
    world.reply = (_, signal) =>
      new Promise((_, reject) => signal.addEventListener("abort", () => reject(new Failure("timeout", ""))));
    const taskId = await world.start();
    const running = world.run(taskId);
    await vi.waitUntil(() => world.paid.length);
    await world.call("cancel_task", { taskId });
    await vi.advanceTimersByTimeAsync(10_000);
    expect(outcomes(await running)).toEqual(["google cancelled"]);
    expect(world.paid).toHaveLength(1);
  });

  it.each([
    ["my song.wav", "my_song.mp3"],
    ["../../etc/passwd", "passwd.mp3"],
    ["C:\\Music\\Ночь v1.2.MP3", "Ночь_v1.2.mp3"],
    ["..", "track-1.mp3"],
    ["🎵".repeat(20) + "é".repeat(200), `${"é".repeat(60)}.mp3`],
  ])("saves a track asked for as %s as %s", async (filename, saved) => {
    const world = musicWorld();
    expect((await world.run(await world.start({ filename }))).tracks[0].filename).toBe(saved);
  });
});

describe("a step that died", () => {
  it("has its stored track adopted", async () => {
    const world = musicWorld();
    const taskId = await world.start();
    world.failOnce("tracks.save", "after");
    await expect(world.step(taskId)).rejects.toThrow();
    expect(await world.run(taskId)).toMatchObject({ state: "succeeded", tracks: [{ durationSeconds: 109 }] });
    expect(world.paid).toHaveLength(1);
  });

  it("is given up when its lease runs out, and its request is not sent again", async () => {
    const world = musicWorld();
    const taskId = await world.start();
    world.failOnce("vendor.submit", "after");
    await expect(world.step(taskId)).rejects.toThrow();
    expect((await world.run(taskId)).state).toBe("running");
    world.pass(31);
    expect(outcomes(await world.run(taskId))).toEqual(["google crashed", "minimax ok"]);
    expect(world.paid).toHaveLength(2);
  });

  it("has its ComfyUI job adopted, though the job's id never came back", async () => {
    const world = comfyOnly();
    const taskId = await world.start();
    world.failOnce("vendor.submit", "after");
    await expect(world.step(taskId)).rejects.toThrow();
    world.jobs.set(world.paid[0].order.id, "done");
    world.pass(31);
    expect(outcomes(await world.run(taskId))).toEqual(["comfy ok"]);
    expect(world.paid).toHaveLength(1);
  });
});

describe("a polled provider", () => {
  it.each(["crashed", "unavailable"])("has a stored track adopted when its polls end as %s", async (reason) => {
    const world = comfyOnly();
    const taskId = await world.start();
    await world.run(taskId);
    world.jobs.set(world.paid[0].order.id, "done");
    world.failOnce("tracks.save", "after");
    await expect(world.step(taskId)).rejects.toThrow();
    world.intercept = (call, effect) => (call === "jobs.poll" ? failWith(reason)("") : effect());
    world.pass(361);
    expect(await world.run(taskId)).toMatchObject({ state: "succeeded", tracks: [{ durationSeconds: 109 }] });
  });

  it.each([
    ["vendor.submit", false],
    ["jobs.poll", true],
  ])("that goes down at %s is warned of only if it had a job", async (failing, isWarned) => {
    const world = comfyOnly();
    const taskId = await world.start();
    world.intercept = (call, effect) =>
      [failing, "jobs.stop"].includes(call) ? failWith("unavailable")("") : effect();
    await world.run(taskId);
    world.pass(361);
    expect((await world.run(taskId)).state).toBe("failed");
    expect(world.logs.flat().includes("A music job could not be stopped")).toBe(isWarned);
  });

  it("is stopped at its timeout, after a bounded number of polls", async () => {
    const world = comfyOnly();
    const taskId = await world.start({ timeoutMs: 86_400_000 });
    let steps = 1;
    for (let answer = await world.step(taskId); answer.next === "poll"; answer = await world.step(taskId), steps++) {
      world.pass(answer.waitSeconds);
    }
    // A round is nine events, and an execution's history holds 25,000.
    expect(steps * 9).toBeLessThan(5000);
    expect((await world.run(taskId)).attempts).toMatchObject([{ reason: "timeout", durationMs: 7_200_000 }]);
    expect([...world.jobs.values()]).toEqual(["stopped"]);
  });

  it("outlasts an outage of the server", async () => {
    const world = comfyOnly();
    const taskId = await world.start();
    await world.run(taskId);
    const { intercept } = world;
    world.intercept = (call, effect) => (call === "jobs.poll" ? failWith("unavailable")("") : effect());
    expect((await world.run(taskId)).state).toBe("running");
    world.intercept = intercept;
    world.jobs.set(world.paid[0].order.id, "done");
    expect((await world.run(taskId)).state).toBe("succeeded");
  });

  it("is stopped when the cancel comes while the job is on its way", async () => {
    const world = comfyOnly();
    const taskId = await world.start();
    world.intercept = async (call, effect) => {
      if (call === "vendor.submit") await world.call("cancel_task", { taskId });
      return effect();
    };
    expect((await world.run(taskId)).state).toBe("cancelled");
    expect([...world.jobs.values()]).toEqual(["stopped"]);
  });
});

describe("the sweeper", () => {
  it.each([
    ["over", "Music Task Failed", "crashed"],
    ["stopped", "Music Task Cancelled", "cancelled"],
  ])("ends a task whose execution is %s, frees its session and has its job stopped", async (status, type, reason) => {
    const world = comfyOnly();
    const taskId = await world.start();
    await world.run(taskId);
    world.executions.get(taskId).status = status;
    await world.sweep();
    await world.outbox(taskId);
    await world.step(`${taskId}-stop-job`);
    expect(world.detailsOf(type)).toMatchObject([{ taskId, error: { reason } }]);
    expect([...world.jobs.values()]).toEqual(["stopped"]);
    expect(await world.start()).not.toBe(taskId);
  });

  it("adopts the track of a task whose execution failed", async () => {
    const world = musicWorld();
    const taskId = await world.start();
    world.failOnce("tracks.save", "after");
    await expect(world.step(taskId)).rejects.toThrow();
    world.executions.get(taskId).status = "over";
    await world.sweep();
    expect(world.rows.get(taskId).state).toBe("succeeded");
  });

  it("fails a task whose execution can never be started", async () => {
    const world = musicWorld();
    const { details } = await world.call("music_generate", { prompt: "jazz" }, { sessionKey: "chat" });
    world.pass(3 * 3600);
    await world.sweep();
    expect(world.rows.get(details.taskId)).toMatchObject({ state: "failed", error: { reason: "deadline" } });
  });
});

it("keeps the worst event and row within AWS's limits", async () => {
  const fallbacks = Array.from({ length: 30 }, (_, index) => `google/${"m".repeat(190)}${index}`);
  const world = musicWorld(configWith({ musicGenerationModel: { fallbacks } }));
  const worst = "\u0001".repeat(5000);
  world.reply = async () => Promise.reject(new Failure("empty", "語".repeat(100_000)));
  const taskId = await world.start({ prompt: worst, lyrics: worst }, { metadata: { note: "x".repeat(16_000) } });
  while ((await world.step(taskId)).next !== "done");
  const row = world.rows.get(taskId);
  expect(row.attempts).toHaveLength(24);
  expect(Buffer.byteLength(row.owed[0].detail)).toBeLessThan(240 * 1024);
  expect(Buffer.byteLength(JSON.stringify(row))).toBeLessThan(400 * 1024);
});
