import { randomUUID } from "node:crypto";
import { afterAll, afterEach, expect, test } from "vitest";
import { startMusicVendors } from "../support/music-vendors.ts";
import { crashAtEveryCall, paidCalls } from "./every-call.ts";
import { distinct, startRig } from "./rig.ts";

const vendors = await startMusicVendors();
const config = JSON.stringify(vendors.config({ mediaGenerationAutoProviderFallback: false }));

/** Each ComfyUI job is still running at its first poll. */
async function passOn({ method, path, query, headers, body }) {
  const request = {
    method,
    headers: { "content-type": headers["content-type"] },
    body: body.length ? body : undefined,
  };
  const reply = await fetch(`${vendors.url}${path}?${new URLSearchParams(query)}`, request);
  if (path === "/queue") for (const job of vendors.jobs.keys()) vendors.jobs.set(job, "success");
  return { status: reply.status, body: await reply.bytes() };
}

const rig = await startRig((url) => config.replaceAll(vendors.url, url), passOn);
afterAll(() => rig.stop().finally(vendors.stop));
afterEach(rig.reset);

/** As our client does, a call that fails is made again with the same request id. All share one session. */
async function generate(model) {
  const call = {
    operation: "music_generate",
    arguments: { prompt: "A waltz comfy:running", model },
    context: { sessionKey: "one" },
    requestId: randomUUID(),
  };
  const { details } = await rig.invoke("api", call).catch(() => rig.invoke("api", call));
  expect(details.duplicate, "the task before this one has freed the session").toBeFalsy();
  return details.taskId;
}

const succeeded = { type: "Music Task Succeeded", tracks: [{ bytes: expect.any(Number) }] };
const lost = { type: "Music Task Failed", attempts: [{ reason: expect.any(String) }] };

test.for([
  { kind: "blocking", model: "google/lyria-3-clip-preview", losesStreams: false },
  { kind: "polled", model: "comfy/workflow", losesStreams: false },
  { kind: "swept", model: "google/lyria-3-clip-preview", losesStreams: true },
])("a $kind task survives a crash at every AWS call", { timeout: 600_000 }, async (scenario, { annotate }) => {
  let failures = 0;
  const start = () => {
    rig.losesStreams = scenario.losesStreams;
    return generate(scenario.model);
  };
  const calls = await crashAtEveryCall(rig, start, ({ events, timeline }) => {
    const hasFailed = events[0]?.type === lost.type;
    failures += Number(hasFailed);
    expect(events).toMatchObject([hasFailed ? lost : succeeded]);
    expect(paidCalls(timeline.filter((name) => /generateContent|\/prompt/.test(name)))).toBeLessThanOrEqual(1);
  });
  // A request is recorded before it is sent and never sent again, so a crash just after the record, or just before
  // a blocking reply is stored, must end the attempt. Nothing else may.
  expect(failures).toBeLessThanOrEqual(scenario.kind === "polled" ? 1 : 2);
  await annotate(`${calls} calls`);
});

test.for([
  [
    "TransactWriteItems",
    {
      code: "TransactionCanceledException",
      json: { CancellationReasons: [{ Code: "TransactionConflict" }, { Code: "None" }] },
    },
  ],
  ["PutItem tasks", { code: "TransactionConflictException" }],
  [
    "TransactWriteItems",
    {
      code: "TransactionCanceledException",
      json: { CancellationReasons: [{ Code: "None" }, { Code: "ThrottlingError" }] },
    },
  ],
  ["StartExecution", { code: "ThrottlingException" }],
])("a task succeeds and is paid for once though every other %s is turned away with %j", async ([name, error]) => {
  let seen = 0;
  rig.fault = (call) => (call.name === name && seen++ % 2 === 0 ? { before: { status: 400, ...error } } : undefined);
  await generate("google/lyria-3-clip-preview");
  expect(distinct(await rig.settle())).toMatchObject([succeeded]);
  expect([seen > 1, paidCalls(rig.timeline)]).toEqual([true, 1]);
});
