import { randomUUID } from "node:crypto";
import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, afterEach, expect, test } from "vitest";
import { startMusicVendors } from "../support/music-vendors.ts";
import { crashAtEveryCall, paidCalls } from "./every-call.ts";
import { speech } from "./messages.ts";
import { distinct, startRig } from "./rig.ts";

const song = "google/lyria-3-clip-preview";
const price = { perRequestUsd: 0.25 };
const musicVendors = await startMusicVendors();

const configFor = (baseUrl) => ({
  tenants: { "*": { dailyBudgetUsd: 0.25 }, racing: { dailyBudgetUsd: 1 } },
  tools: {
    media: {
      reuse: false,
      audio: {
        localFallback: false,
        models: [
          { provider: "openai", model: "dear", baseUrl, price },
          { provider: "openai", model: "free", baseUrl, price: {} },
        ],
      },
    },
  },
  agents: { defaults: { musicGenerationModel: { primary: song, prices: { google: price } } } },
  models: { providers: { google: { baseUrl } } },
});

async function respond({ method, path, body }) {
  if (!path.includes("generateContent")) return undefined;
  const reply = await fetch(musicVendors.url + path, { method, body, headers: { "content-type": "application/json" } });
  return { status: reply.status, body: await reply.bytes() };
}

const rig = await startRig(configFor, respond);
afterAll(() => rig.stop().finally(musicVendors.stop));
afterEach(rig.reset);

const upload = async (tenant) =>
  rig.stack.upload(`uploads/${randomUUID()}`, await speech(3), { "mediabus-tenant": tenant });

async function usageOf(tenant) {
  rig.reset();
  return (await rig.invoke("api", { operation: "usage", arguments: { tenant } })).details;
}

/** Each run has a tenant of its own, whose usage must be what the run's `check` expects. */
async function crashWithUsage(start, check, options) {
  const runs = [];
  let tenant = "";
  const calls = await crashAtEveryCall(
    rig,
    () => {
      tenant = randomUUID();
      return start(tenant);
    },
    (run) => runs.push({ tenant, expected: check(run), timeline: run.timeline }),
    options,
  );
  for (const { tenant, expected, timeline } of runs)
    expect(await usageOf(tenant), timeline.join("\n")).toMatchObject(expected);
  return `${calls} calls`;
}

test("a priced voice note is counted once, whichever AWS call it crashes at", { timeout: 600_000 }, async (context) => {
  const calls = await crashWithUsage(upload, ({ events, timeline, lostReply }) => {
    expect(events).toMatchObject([{ attachments: [{ attempts: [{ model: "openai/dear", costUsd: 0.25 }] }] }]);
    // A reply that was lost before any write has left no trace, so only its repeat can be counted.
    expect(paidCalls(timeline)).toBe(1 + Number(lostReply));
    return { messages: 1, costUsd: 0.25 };
  });
  await context.annotate(calls);
});

test("a priced track is counted once, whichever AWS call it crashes at", { timeout: 600_000 }, async (context) => {
  const generate = (tenant) => {
    const call = { operation: "music_generate", arguments: { prompt: "A waltz" }, requestId: tenant };
    const send = () => rig.invoke("api", { ...call, context: { tenant, sessionKey: tenant } });
    return send().catch(send);
  };
  const calls = await crashWithUsage(
    generate,
    ({ events, timeline }) => {
      expect(events).toMatchObject([{ attempts: [{ model: song, costUsd: 0.25 }] }]);
      expect(paidCalls(timeline)).toBeLessThanOrEqual(1);
      return { messages: 0, models: [{ model: song, calls: 1, costUsd: 0.25 }] };
    },
    // The outbox races the next step, whose row may or may not still owe the charge.
    { repeatsVary: true },
  );
  await context.annotate(calls);
});

test("ten racing workers overshoot a budget by no more than their calls, and a second delivery adds nothing", async () => {
  for (let note = 0; note < 20; note++) await upload("racing");
  while (await rig.queues.uploads.deliver());
  const jobs = [...(await rig.queues.audio.take()), ...(await rig.queues.audio.take())];
  const deliveries = [
    ...jobs.map((job) => () => rig.invoke("worker", { Records: [job] })),
    ...jobs.map((job) => () => rig.queues.audio.hand(job)),
  ];
  const work = async () => {
    while (deliveries.length > 0) await deliveries.shift()();
  };
  await Promise.all(Array.from({ length: 10 }, work));
  const models = distinct(await rig.settle()).map(({ attachments }) => attachments[0].model);
  const dear = models.filter((model) => model === "openai/dear").length;

  expect([models.length, paidCalls(rig.timeline)]).toEqual([20, 20]);
  expect(dear).toBeGreaterThanOrEqual(4);
  expect(dear).toBeLessThanOrEqual(4 + 9);
  expect(await usageOf("racing")).toMatchObject({ messages: 20, costUsd: dear * 0.25 });
  const { Items } = await rig.stack.dynamodb.send(new ScanCommand({ TableName: rig.stack.tables.usage }));
  expect(JSON.stringify(Items)).not.toContain("racing");
  expect(Items.filter(({ formatVersion, ttl }) => !formatVersion || !ttl)).toEqual([]);
}, 120_000);

test("a burst of music passes a budget by no more than one track", async () => {
  const generate = (sessionKey) =>
    rig.invoke("api", {
      operation: "music_generate",
      arguments: { prompt: "A waltz" },
      context: { tenant: "burst", sessionKey },
    });
  const answers = await Promise.all(["a", "b", "c", "d", "e", "f"].map(generate));
  await Promise.all(answers.map(({ details: { taskId } }) => rig.invoke("music-step", { taskId })));
  await rig.settle();
  expect(paidCalls(rig.timeline)).toBe(1);
  expect(await usageOf("burst")).toMatchObject({ models: [{ calls: 1, costUsd: 0.25 }] });
});

test("a charge that meets a conflict, and a budget that is read in part, are tried again at once", async () => {
  await upload("busy");
  await rig.settle();
  rig.reset();
  await upload("busy");
  const seen = new Set();
  const CancellationReasons = [{ Code: "None" }, { Code: "TransactionConflict" }];
  rig.fault = ({ name, input }) => {
    if (seen.has(name) || !seen.add(name)) return undefined;
    if (name === "BatchGetItem") return { before: { json: { UnprocessedKeys: input.RequestItems } } };
    const conflict = { status: 400, code: "TransactionCanceledException", json: { CancellationReasons } };
    return name === "TransactWriteItems" ? { before: conflict } : undefined;
  };
  const [{ attachments }] = await rig.settle();
  expect(attachments[0].attempts).toMatchObject([{ reason: "budget" }, { outcome: "ok" }]);
  // Each of the two twice, and then the tally.
  expect(rig.timeline.filter((name) => /^(BatchGetItem|TransactWriteItems)/.test(name))).toHaveLength(5);
  expect(await usageOf("busy")).toMatchObject({ messages: 2, costUsd: 0.25 });
});
