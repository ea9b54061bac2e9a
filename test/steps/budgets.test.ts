import { Failure } from "@mediabus/core/failure";
import { abandonJob } from "@mediabus/core/job/run-job";
import { announceMessage } from "@mediabus/core/message/outbox";
import { answerCall } from "@mediabus/core/operations/answer";
import { messageOperations } from "@mediabus/core/operations/messages";
import { usageOperations } from "@mediabus/core/operations/usage";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../support/config.ts";
import { media, memoryWorld } from "../support/memory-world.ts";

const paid = { provider: "openai", model: "ears", price: { perRequestUsd: 0.1 } };
const free = { provider: "groq", model: "ears", price: {} };
const acme = { Tenant: "acme" };
const note = (words, facts = {}) => [media("audio", { words, ...facts })];

function budgetWorld({ models = [paid, free], tenants = { "*": { dailyBudgetUsd: 0.3 } }, ...options } = {}) {
  const world = memoryWorld(options);
  const file = { tenants, tools: { media: { audio: { models, localFallback: false } } } };
  world.services.config = parseConfig(JSON.stringify(file)).config;
  const usage = async (args = { tenant: "acme" }) =>
    (await answerCall({ operation: "usage", arguments: args }, usageOperations(world.services.ledger))).details;
  const attemptsFor = async (files, fields = acme) => (await world.understand(files, fields)).attachments[0].attempts;
  return Object.assign(world, { usage, attemptsFor });
}

describe("a budget", () => {
  const gemini = { command: "gemini", args: ["{{MediaPath}}"] };

  test.for([
    ["a vendor that is detected by its key", [], "budget"],
    ["a vendor with no price", [{ provider: "openai" }], "budget"],
    ["a vendor's own program", [gemini], "budget"],
    ["any other program", [{ ...gemini, command: "whisper" }], undefined],
    ["our engine", [{ type: "engine", id: "speech" }], undefined],
  ])("lets nothing paid run unpriced: %s", async ([, models, reason]) => {
    const world = budgetWorld({ models });
    expect((await world.attemptsFor(note("a")))[0].reason).toBe(reason);
    expect(world.reads).toHaveLength(reason ? 0 : 1);
    expect((await world.attemptsFor(note("a"), {}))[0].outcome).toBe("ok");
  });

  test("once spent, passes the chain on to the free entries, for that tenant and that UTC day", async () => {
    const world = budgetWorld();
    for (const words of ["a", "b", "c"]) expect(await world.attemptsFor(note(words))).toMatchObject([{ costUsd: 0.1 }]);
    world.clock += 86_399_000;
    expect(await world.attemptsFor(note("d"))).toMatchObject([
      { model: "openai/ears", outcome: "skipped", reason: "budget" },
      { model: "groq/ears", outcome: "ok", costUsd: 0 },
    ]);
    expect(await world.attemptsFor(note("d"), { Tenant: "ACME" })).toMatchObject([{ costUsd: 0.1 }]);
    world.clock += 1000;
    expect(await world.attemptsFor(note("e"))).toMatchObject([{ costUsd: 0.1 }]);

    expect(await world.usage()).toEqual({
      messages: 5,
      costUsd: 0.4,
      days: [
        { day: "2026-01-01", messages: 4, costUsd: 0.3 },
        { day: "2026-01-02", messages: 1, costUsd: 0.1 },
      ],
      models: [
        { model: "openai/ears", calls: 4, costUsd: 0.4 },
        { model: "groq/ears", calls: 1, costUsd: 0 },
      ],
    });
    expect(await world.usage({ tenant: "acme", until: "2026-01-01" })).toMatchObject({ messages: 4 });
    expect(await world.usage({ tenant: "acme", since: "2026-01-01T23:30:00-01:00" })).toMatchObject({ messages: 1 });
  });

  test("is the attachment's reason when no free entry is left", async () => {
    const world = budgetWorld({ models: [{ provider: "mistral" }, paid], tenants: { acme: { dailyBudgetUsd: 0 } } });
    const { attachments } = await world.understand(note("a"), acme);
    expect([attachments[0], world.reads]).toMatchObject([{ outcome: "skipped", reason: "budget" }, []]);
  });

  test("that runs out within a recording leaves it partial", async () => {
    const world = budgetWorld({ models: [{ ...paid, maxSeconds: 100 }] });
    const { attachments } = await world.understand(note("", { parts: ["a", "b", "c", "d", "e"] }), acme);
    expect(attachments[0]).toMatchObject({ outcome: "ok", partial: true });
    expect(await world.usage()).toMatchObject({ messages: 1, costUsd: 0.3 });
  });

  test("is overshot by ten racing workers by no more than their calls in flight", async () => {
    const world = budgetWorld({ tenants: { acme: { dailyBudgetUsd: 2.5 } } });
    for (let index = 0; index < 100; index++) world.send(note(`note ${index}`), acme);
    const work = async () => {
      while (world.deliveries.length > 0) await world.deliver(world.deliveries.shift());
    };
    await Promise.all(Array.from({ length: 10 }, work));
    await world.drain();
    const calls = world.reads.filter(({ model }) => model === "openai/ears").length;
    expect(calls).toBeGreaterThanOrEqual(25);
    expect(calls).toBeLessThanOrEqual(25 + 9);
    expect(await world.usage()).toMatchObject({ messages: 100, costUsd: calls / 10 });
  });
});

describe("a call's cost", () => {
  const price = { perRequestUsd: 1, perMinuteUsd: 6, perMillionInputTokensUsd: 2, perMillionOutputTokensUsd: 10 };

  test.for([
    ["the measured 5 s", undefined, 1.5],
    ["what the vendor billed", { audioSeconds: 10, inputTokens: 1000, outputTokens: 100 }, 2.003],
    ["no negative count", { audioSeconds: -600 }, 1],
  ])("goes by %s", async ([, usage, costUsd]) => {
    const world = budgetWorld({ models: [{ ...paid, price }], read: () => ({ text: "a", usage }) });
    expect(await world.attemptsFor(note("a"))).toMatchObject([{ costUsd }]);
  });

  test.for([
    ["empty", 0.1],
    ["auth", undefined],
  ])("when it fails as %s is %s", async ([reason, costUsd]) => {
    const world = budgetWorld({ models: [paid], read: () => Promise.reject(new Failure(reason, "No.")) });
    expect((await world.attemptsFor(note("a")))[0].costUsd).toBe(costUsd);
    expect((await world.usage()).costUsd).toBe(costUsd ?? 0);
  });

  test.for(["empty", "contentPolicy", "unavailable"])("counts the tokens of an answer that is %s", async (reason) => {
    const usage = { outputTokens: 4000 };
    const read = () => Promise.reject(Object.assign(new Failure(reason, "No."), { usage }));
    const world = budgetWorld({ models: [{ ...paid, price: { perMillionOutputTokensUsd: 100 } }], read });
    expect((await world.attemptsFor(note("a")))[0]).toMatchObject({ usage, costUsd: 0.4 });
    expect(await world.attemptsFor(note("b"))).toMatchObject([{ reason: "budget" }]);
  });

  test("is nothing for a reused reading, which a spent budget and a new price both leave usable", async () => {
    const world = budgetWorld({ tenants: { acme: { dailyBudgetUsd: 0.1 } } });
    await world.attemptsFor(note("a"));
    world.services.config.media.audio.models[0].price = { perRequestUsd: 5 };
    expect(await world.attemptsFor(note("a"))).toEqual([
      { model: "openai/ears", outcome: "ok", durationMs: 0, cached: true },
    ]);
    expect(await world.usage()).toMatchObject({ messages: 2, costUsd: 0.1 });
  });
});

describe("usage", () => {
  test.for([
    ["comes again", (world, job) => world.deliver(job)],
    ["is a dead letter", (world, job) => abandonJob(job, world.services)],
    [
      "comes after the sweeper has closed its message",
      async (world, job) => {
        world.clock += 7_200_000;
        await world.sweep();
        await world.deliver(job);
      },
    ],
  ])("gains the call that a crash left uncounted, once, when its job %s", async ([, comeAgain]) => {
    let isDown = true;
    const around = (name, work) => (isDown && name === "ledger.add" ? Promise.reject(new Error("down")) : work());
    const world = budgetWorld({ around });
    world.send(note("a"), acme);
    await world.deliver(world.deliveries.shift());
    const job = world.deliveries.shift();
    await expect(world.deliver(job)).rejects.toThrow("down");
    isDown = false;
    await comeAgain(world, job);
    expect(await world.usage()).toMatchObject({ costUsd: 0.1 });
    await world.deliver(job);
    await world.drain();
    expect([await world.usage(), world.reads.length]).toMatchObject([{ messages: 1, costUsd: 0.1 }, 1]);
  });

  test("counts a message once, through a late stream record and a retry whose call is counted", async () => {
    const world = budgetWorld();
    world.send(note("a"), acme);
    while (world.deliveries.length > 0) await world.deliver(world.deliveries.shift());
    const [messageId] = world.messageIds;
    const record = await world.row(messageId);
    await world.drain();
    await announceMessage(record, world.services);
    await answerCall({ operation: "retry_message", arguments: { messageId } }, messageOperations(world.services));
    await world.drain();
    expect(await world.usage()).toMatchObject({ messages: 1, costUsd: 0.2 });
    expect(await world.row(messageId)).toMatchObject({ run: 2, tally: "counted" });
  });

  test("with no tenant has the priced messages that name none, which no budget stops", async () => {
    const world = budgetWorld({ tenants: { "*": { dailyBudgetUsd: 0 } } });
    await world.understand(note("a"));
    await world.understand(note("b"), { Tenant: "none" });
    expect(await world.usage({})).toMatchObject({ messages: 1, costUsd: 0.1 });
  });

  test("is never touched by a message with no tenant and no price", async () => {
    const calls = [];
    const world = budgetWorld({ models: [{ provider: "openai" }], around: (name, work) => calls.push(name) && work() });
    expect((await world.understand(note("a"))).json).not.toContain("costUsd");
    expect(calls.filter((name) => name.startsWith("ledger"))).toEqual([]);
  });

  test.for([
    { since: "yesterday" },
    { since: "2026-02-30" },
    { since: "2026-01-02", until: "2026-01-01" },
    { tenant: "" },
  ])("refuses %j", async (args) =>
    expect(await budgetWorld().usage(args)).toMatchObject({ error: { reason: "badRequest" } }),
  );
});

describe("at load", () => {
  const warningsFor = (file) => parseConfig(JSON.stringify(file)).warnings;
  const off = { enabled: false };
  const file = {
    tools: { media: { audio: { models: [paid, free, { provider: "mistral" }] }, video: off, document: off } },
    agents: {
      defaults: { musicGenerationModel: { primary: "google", fallbacks: ["minimax"], prices: { google: {} } } },
    },
  };

  test("a budget warns of each vendor that has no price", () => {
    expect(warningsFor(file)).toEqual([]);
    expect(warningsFor({ ...file, tenants: { acme: { dailyBudgetUsd: 1 } } })).toEqual([
      expect.stringContaining("tools.media.audio.models[2] has no price"),
      expect.stringContaining("No models are listed for image."),
      expect.stringMatching(/music model "minimax\/.*" has no price/),
    ]);
  });

  test("a price that could not apply is pointed out", () => {
    const prices = { gogle: {} };
    expect(warningsFor({ agents: { defaults: { musicGenerationModel: { prices } } } })).toEqual([
      expect.stringContaining('"gogle", which is no music provider'),
    ]);
    for (const price of [{ perRequestUsd: -1 }, { perMinute: 1 }])
      expect(() => warningsFor({ tools: { media: { models: [{ ...paid, price }] } } })).toThrow(/models\[0\]\.price/);
  });
});
