import { setImmediate as settled } from "node:timers/promises";
import * as fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { freezeTime, type MusicWorld, music, musicWorld } from "../../../../test/support/music-world.ts";
import { musicEvents } from "../events/music-events.ts";
import { isActive } from "../events/music-task.ts";
import { Failure } from "../failure.ts";

// Callers, steps, the outbox and the sweeper all run at once. Every call that leaves the core waits at a gate, and the
// generated moves decide which goes through next, and whether it fails before or after its effect.

afterEach(() => void vi.useRealTimers());

const pick = fc.nat(11);
const move = <Kind extends string>(weight: number, kind: Kind, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), pick, ...fields }),
});
const Move = fc.oneof(
  move(60, "proceed"),
  move(4, "fail", { when: fc.constantFrom("before", "after", "unseen") }),
  move(4, "generate", { model: fc.constantFrom("google", "minimax", "comfy") }),
  move(12, "step"),
  move(6, "outbox"),
  move(2, "cancel"),
  move(2, "sweep"),
  move(2, "finishJob"),
  move(2, "report"),
  move(2, "pass", { seconds: fc.constantFrom(5, 31, 31, 400, 20_000) }),
  move(1, "kill", { status: fc.constantFrom("stopped", "over") }),
);
const Replies = fc.array(fc.constantFrom("ok", "ok", "empty", "unavailable"), { minLength: 1 });

class Injected extends Error {}

function play(world: MusicWorld) {
  const gates: ((fault?: string) => void)[] = [];
  const actors: Promise<unknown>[] = [];
  const answers: { operation: string; details }[] = [];
  world.intercept = async (call, effect) => {
    const fault = await new Promise((open) => gates.push(open));
    if (fault === "before") throw new Injected();
    const result = await effect();
    if (fault === "after") throw new Injected();
    // The SDK repeats a write that succeeded, and finds that someone else has written since.
    return fault === "unseen" && /swap|create/.test(call) ? false : result;
  };
  const start = (work) => actors.push(work.catch((error) => (error instanceof Injected ? undefined : error)));
  const call = (operation, ...rest) =>
    start(world.call(operation, ...rest).then(({ details }) => void answers.push({ operation, details })));
  const one = (items, pick, use) => items.length > 0 && use(items[pick % items.length]);
  const task = (pick, use) => one([...world.rows.keys()].slice(-3), pick, use);
  const execution = (pick, use) =>
    one(
      [...world.executions].filter(([, { status }]) => status === "running"),
      pick,
      use,
    );

  const moves = {
    proceed: ({ pick }) => gates.splice(pick % gates.length, 1)[0]?.(),
    fail: ({ pick, when }) => gates.splice(pick % gates.length, 1)[0]?.(when),
    generate: ({ pick, model }) =>
      call(
        "music_generate",
        { prompt: `${pick}`, model },
        { sessionKey: `chat${pick % 2}`, deliveryTimeoutSeconds: 60 },
        `${pick}`,
      ),
    step: ({ pick }) => execution(pick, ([name]) => start(world.step(name))),
    outbox: ({ pick }) => task(pick, (taskId) => start(world.outbox(taskId))),
    cancel: ({ pick }) => task(pick, (taskId) => call("cancel_task", { taskId })),
    report: ({ pick }) => task(pick, (taskId) => call("report_delivery", { taskId, outcome: "private" })),
    sweep: () => start(world.sweep()),
    finishJob: ({ pick }) =>
      one(
        [...world.jobs].filter(([, state]) => state === "running"),
        pick,
        ([id]) => world.jobs.set(id, "done"),
      ),
    pass: ({ seconds }) => world.pass(seconds),
    kill: ({ pick, status }) => execution(pick, ([, running]) => Object.assign(running, { status })),
  };

  /** Faults stop and stream records are all lost: only running executions and the sweeper are left. */
  async function drain() {
    world.intercept = (_call, effect) => effect();
    for (const open of gates) open();
    const errors = (await Promise.all(actors)).filter((outcome) => outcome instanceof Error);
    for (let minute = 0; minute < 30; minute++) {
      for (const [name, { status }] of world.executions) if (status === "running") await world.step(name);
      world.pass(60);
      await world.sweep();
    }
    return errors;
  }
  return { moves, answers, drain };
}

function checkMoment(world: MusicWorld, endings: Map<string, string>) {
  const busy = [...world.rows.values()].filter(isActive).map(({ sessionKey }) => sessionKey);
  if (new Set(busy).size < busy.length) throw new Error("A session has two active tasks");
  for (const row of world.rows.values()) {
    const ending = JSON.stringify([row.state, row.tracks, row.attempts]);
    if (ending !== (endings.get(row.taskId) ?? ending)) throw new Error("An ended task changed");
    if (!isActive(row)) endings.set(row.taskId, ending);
  }
}

function checkEnd(world: MusicWorld, answers) {
  const distinct = [...new Map(world.events.map((event) => [event.detail, event])).values()];
  const events = distinct.map(({ detailType, detail }) => musicEvents[detailType].parse(JSON.parse(detail)));
  expect(new Set(events.map(({ eventId }) => eventId)).size).toBe(events.length);
  for (const row of world.rows.values()) {
    const own = events.filter(({ taskId }) => taskId === row.taskId);
    expect(own.filter(({ wake }) => wake).map(({ state }) => state)).toEqual([row.state]);
    expect(own.filter(({ wake }) => !wake)).toHaveLength(row.state === "succeeded" ? 1 : 0);
    expect(row.tracks).toHaveLength(row.state === "succeeded" ? 1 : 0);
    expect([row.due, row.outbox, row.owed]).toEqual([undefined, undefined, []]);
    for (const [model, paid] of Map.groupBy(
      world.paid.filter(({ order }) => order.prompt === row.request.prompt),
      ({ model }) => model,
    )) {
      const recorded = row.attempts.filter((attempt) => attempt.model === model);
      expect(paid.length).toBeLessThanOrEqual(Math.min(recorded.length, recorded[0]?.reason === "empty" ? 2 : 1));
    }
  }
  for (const { details } of answers.filter(({ operation }) => operation === "cancel_task")) {
    expect(details.state).toBe(world.rows.get(details.taskId).state);
  }
}

it("ends every task in one event and pays for no request twice, under any interleaving of faults", async () => {
  const seen = new Set();
  const property = fc.asyncProperty(
    fc.array(Move, { maxLength: 400, size: "max" }),
    Replies,
    async (script, replies) => {
      freezeTime();
      const world = musicWorld();
      world.reply = async () => {
        const reason = replies[world.paid.length % replies.length];
        if (reason !== "ok") throw new Failure(reason, "No.");
        return music;
      };
      const { moves, answers, drain } = play(world);
      const endings = new Map();
      for (const move of script) {
        moves[move.kind](move);
        await settled();
        checkMoment(world, endings);
      }
      expect(await drain()).toEqual([]);
      checkMoment(world, endings);
      checkEnd(world, answers);
      for (const row of world.rows.values())
        for (const { reason = "ok" } of row.attempts) seen.add(`${row.state} ${reason}`);
      for (const { operation, details } of answers)
        seen.add(`${operation} ${details.duplicate ? "duplicate" : details.state}`);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 250 });

  // The moves must reach the races that matter, or the property would hold for nothing.
  const races = [
    "succeeded crashed",
    "cancelled cancelled",
    "failed crashed",
    "succeeded timeout",
    "cancel_task succeeded",
    "music_generate duplicate",
  ];
  expect([...seen]).toEqual(expect.arrayContaining(races));
});
