import { announceMessage } from "@mediabus/core/message/outbox";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { media, memoryWorld } from "../support/memory-world.ts";

const files = [
  media("image", { words: "A dog." }),
  media("audio", { parts: ["One.", "Two.", "Three."] }),
  media("video", { frames: "A cat.", sound: { words: "Meow." } }),
];
const config = {
  reuse: false,
  deadlineSeconds: 80_000,
  audio: { models: [{ provider: "groq", maxSeconds: 150 }] },
  video: { maxBytes: 1 },
};
const wholeBody =
  "[Image]\nDescription:\nA dog.\n\n[Audio]\nTranscript:\nOne. Two. Three.\n\n[Video]\nDescription:\nA cat.\nSpeech: Meow.";

const action = fc.tuple(
  fc.oneof(
    { weight: 30, arbitrary: fc.constant("proceed") },
    { weight: 6, arbitrary: fc.constantFrom("deliver", "duplicate") },
    { weight: 3, arbitrary: fc.constantFrom("outbox", "sweep", "failBefore", "failAfter") },
  ),
  fc.nat(50),
);

/** Plays a script in which every call to a store waits for its turn, then lets redelivery and the sweeper finish. */
async function play(script, { concurrency, maxConcurrent }, whenTimeMoves = () => {}) {
  const waiting = [];
  const running = [];
  let scripted = true;
  let lostReplies = 0;
  const world = memoryWorld({
    config: { ...config, concurrency },
    tenants: { acme: { maxConcurrent } },
    async around(name, work) {
      const fate = scripted ? await new Promise((resume) => waiting.push(resume)) : "proceed";
      if (fate !== "proceed" && ["vendor.read", "jobs.swap"].includes(name)) lostReplies++;
      if (fate === "failBefore") throw new Error("crash");
      const result = await work();
      if (fate === "failAfter") throw new Error("crash");
      return result;
    },
  });
  const pick = (list, choice) => list.splice(choice % list.length, 1)[0];
  const start = (work, onCrash = () => {}) =>
    running.push(work.catch((error) => (error.message === "crash" ? onCrash() : Promise.reject(error))));

  world.send(files, { Tenant: "acme" });
  for (const [step, [kind, choice]] of script.entries()) {
    whenTimeMoves(world, step);
    const [messageId] = world.messageIds;
    if (kind === "sweep") start(world.sweep());
    else if (kind === "outbox") {
      const row = await world.row(messageId);
      if (row?.outbox) start(announceMessage(row, world.services));
    } else if (["deliver", "duplicate"].includes(kind) || waiting.length === 0) {
      const delivery = pick(world.deliveries, choice);
      if (delivery && kind === "duplicate") world.deliveries.push(delivery);
      if (delivery) start(world.deliver(delivery), () => world.deliveries.push(delivery));
    } else pick(waiting, choice)(kind);
    await new Promise(setImmediate);
  }

  scripted = false;
  for (const resume of waiting) resume("proceed");
  await Promise.all(running);
  for (let round = 0; round < 16; round++) {
    world.clock += 301_000;
    for (const delivery of world.deliveries.splice(0)) await world.deliver(delivery);
    await world.sweep();
  }
  return { world, lostReplies };
}

const limits = fc.record({
  concurrency: fc.integer({ min: 1, max: 3 }),
  maxConcurrent: fc.constantFrom(undefined, undefined, 1, 2),
});
const scripts = [fc.array(action, { minLength: 20, maxLength: 250, size: "max" }), limits];
const seeded = { seed: 20260101, numRuns: 250 };

test("under any order of duplicates and crashes there is one whole event, and only a lost reply is paid twice", () =>
  fc.assert(
    fc.asyncProperty(...scripts, async (script, limits) => {
      const { world, lostReplies } = await play(script, limits);
      expect(new Set(world.events.map(({ json }) => json)).size).toBe(1);
      expect(world.events[0].body).toBe(wholeBody);
      expect(world.reads.length).toBeLessThanOrEqual(6 + lostReplies);
      expect(world.deliveries).toEqual([]);
      expect((await world.row(world.events[0].messageId)).dueAt).toBeUndefined();
    }),
    seeded,
  ));

test("when leases run out under live workers, the event is still one and whole", () =>
  fc.assert(
    fc.asyncProperty(...scripts, async (script, limits) => {
      const { world } = await play(script, limits, (world) => Object.assign(world, { clock: world.clock + 8000 }));
      expect([...new Set(world.events.map(({ json }) => json))].map((json) => JSON.parse(json).body)).toEqual([
        wholeBody,
      ]);
    }),
    seeded,
  ));

test("whenever the deadline falls against the results, there is one event with an outcome for every attachment", async () => {
  const bodies = new Set();
  await fc.assert(
    fc.asyncProperty(...scripts, fc.nat(200), async (script, limits, deadlineStep) => {
      const { world } = await play(script, limits, (world, step) => {
        if (step === deadlineStep) world.clock += config.deadlineSeconds * 1000;
      });
      expect(new Set(world.events.map(({ json }) => json)).size).toBe(1);
      for (const { outcome, reason } of world.events[0].attachments) {
        expect([outcome, reason]).toBeOneOf([
          ["ok", undefined],
          ["failed", "deadline"],
        ]);
      }
      bodies.add(world.events[0].body);
    }),
    seeded,
  );
  expect(bodies.size).toBeGreaterThan(3);
});
