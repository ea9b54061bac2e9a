import { createRequire } from "node:module";
import { basename } from "node:path";
import { ScanCommand } from "@aws-sdk/client-dynamodb";
import { GetQueueAttributesCommand } from "@aws-sdk/client-sqs";
import { vi } from "vitest";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { refusal, startAwsProxy } from "./aws-proxy.ts";
import { queueTrigger, stepTrigger, streamTrigger } from "./triggers.ts";

const queueNames = ["uploads", "downloads", "image", "audio", "video", "document"];
const roundMs = 12_000;
const maxRounds = 100;
const keys = { OPENAI_API_KEY: "planted-openai-key", GEMINI_API_KEY: "planted-gemini-key" };

/**
 * The real handler bundles, run in this process against the emulator, with the test in charge of the triggers, the
 * clock and the fate of every AWS call. One to a test file, since bundles read their settings once.
 */
export async function startRig(configFor, respond = () => {}) {
  const cleanUp = new AsyncDisposableStack();
  const rig = { timeline: [], invokedAt: [], fault: () => {}, respond, isCrashed: false, losesStreams: false };
  const vendor = cleanUp.use(
    await startVendorServer((request) => {
      if (rig.isCrashed) return { status: 400 };
      rig.timeline.push(`vendor ${request.method} ${request.path}`);
      return rig.respond(request);
    }),
  );
  const steps = cleanUp.use(await stepTrigger((input) => invoke("music-step", input)));
  const stack = cleanUp.use(
    await startTestStack({
      config: configFor(vendor.url),
      keys,
      triggers: false,
      waitScale: 0.005,
      functionEnv: { "music-step": { MINISTACK_LAMBDA_PROXY_URL: steps.url } },
    }),
  );
  /** The triggers that may have something to deliver. Asking all in each round would double the emulator's work. */
  const stirred = new Set();
  stack.upload = announced(stack, () => stirred.add(queues.uploads));
  let published = 0;
  const proxy = cleanUp.use(
    await startAwsProxy(
      () => stack.endpoint,
      async (call) => {
        if (rig.isCrashed) return { before: refusal };
        rig.timeline.push(call.name);
        const fate = await rig.fault(call);
        if (call.name === "PutEvents" && !fate?.before) published += call.input.Entries.length;
        return fate;
      },
      ({ name, input }) => {
        if (name === "StartExecution") stirred.add(steps);
        if (name.startsWith("SendMessage")) stirred.add(queues[queueNames.find((queue) => isFor(queue, input))]);
        for (const [at, table] of tables.entries()) {
          if (/^(Put|Update|Transact)/.test(name) && JSON.stringify(input).includes(table)) stirred.add(streams[at]);
        }
      },
    ),
  );

  const quiet = { POWERTOOLS_LOG_LEVEL: "SILENT", POWERTOOLS_METRICS_DISABLED: "true" };
  const wiring = { AWS_ENDPOINT_URL: proxy.url, MEDIABUS_KEY_NAMES: Object.keys(keys).join() };
  Object.assign(process.env, stack.environmentOf("audio-worker"), quiet, wiring);
  vi.useFakeTimers({ toFake: ["Date"] });
  cleanUp.defer(() => vi.useRealTimers());

  async function invoke(name, event) {
    const { handler } = createRequire(import.meta.url)(`../../dist/handlers/${name}/index.mjs`);
    rig.invokedAt.push(rig.timeline.length);
    try {
      const answer = await handler(event, { getRemainingTimeInMillis: () => 900_000 });
      if (rig.isCrashed) throw new Error("The function crashed before it could answer");
      return answer;
    } finally {
      rig.isCrashed = false;
    }
  }
  const isFor = (queue, { QueueUrl }) => basename(QueueUrl) === basename(stack.queueUrls[queue]);
  const handlerOf = (name) => (event) => invoke(name, event);
  const queues = Object.fromEntries(
    queueNames.map((name) => {
      const handler = handlerOf({ uploads: "ingest", downloads: "download" }[name] ?? "worker");
      return [name, queueTrigger(stack, stack.queueUrls[name], handler, handlerOf("dead-letter"))];
    }),
  );
  const tables = [stack.tables.messages, stack.tables.tasks];
  const toOutbox = async (event) => rig.losesStreams || invoke("outbox", event);
  const streams = await Promise.all(tables.map((table) => streamTrigger(stack, table, toOutbox)));

  async function isAnythingDue() {
    const scan = { FilterExpression: "attribute_exists(due)", Select: "COUNT" };
    const pages = await Promise.all(
      tables.map((TableName) => stack.dynamodb.send(new ScanCommand({ TableName, IndexName: "due", ...scan }))),
    );
    return pages.some(({ Count }) => Count > 0);
  }
  const passTime = (ms) => vi.setSystemTime(Date.now() + ms);

  let eventsSeen = 0;
  return Object.assign(rig, {
    stack,
    queues,
    streams,
    invoke,
    passTime,
    stop: () => cleanUp.disposeAsync(),

    /** Lets redelivery, and the sweeper when nothing else moves, run until all is still. Gives the new events. */
    async settle({ sweeps = true } = {}) {
      // A test may have written a row by itself.
      stirred.add(streams[0]);
      for (let round = 0; ; round++) {
        if (round === maxRounds) throw new Error(`The stack never came to rest: ${rig.timeline.slice(-20)}`);
        let moved = false;
        for (const trigger of [...Object.values(queues), ...streams, steps]) {
          if (!(stirred.delete(trigger) || trigger.hasFailed?.()) || !(await trigger.deliver(stack))) continue;
          stirred.add(trigger);
          moved = true;
        }
        if (!moved && !(sweeps && (await isAnythingDue()))) break;
        passTime(moved ? roundMs : 60_000);
        if (!moved) await invoke("sweeper", {}).catch(() => {});
      }
      await stack.waitFor("the subscriber", () => stack.events.length >= published);
      const events = stack.events.slice(eventsSeen).map((event) => ({ type: event["detail-type"], ...event.detail }));
      eventsSeen += events.length;
      return events;
    },

    reset() {
      Object.assign(rig, { timeline: [], invokedAt: [], fault: () => {}, respond, losesStreams: false });
      vendor.requests.length = 0;
    },
  });
}

/** An upload that lasts until the bucket has told the queue, so that no test takes the wait for a stack at rest. */
function announced({ upload, sqs, queueUrls, waitFor }, onNotice) {
  const request = { QueueUrl: queueUrls.uploads, AttributeNames: ["ApproximateNumberOfMessages"] };
  const queued = async () =>
    Number((await sqs.send(new GetQueueAttributesCommand(request))).Attributes.ApproximateNumberOfMessages);
  return async (key, ...rest) => {
    if (key.startsWith("attachments/")) return upload(key, ...rest);
    const before = await queued();
    const versionId = await upload(key, ...rest);
    await waitFor("the upload's notice", async () => (await queued()) > before);
    onNotice();
    return versionId;
  };
}

/** Events without their repeats. A repeat that differs in any way is kept, for the test to trip over. */
export const distinct = (events) =>
  [...new Set(events.map((event) => JSON.stringify(event)))].map((json) => JSON.parse(json));
