// What mediabus adds to a music vendor's own time, and what a task costs on AWS, from the calls that it really makes.
import { setTimeout as sleep } from "node:timers/promises";
import { DescribeExecutionCommand, GetExecutionHistoryCommand } from "@aws-sdk/client-sfn";
import { startMusicStack } from "../support/music-stack.ts";
import { price } from "./prices.ts";
import { printTable, quantile, sum, timed } from "./report.ts";

const rounds = 15;
const slowSeconds = 30;

const gigabytes = { step: 1, api: 0.5, outbox: 0.5 };
/** Each of the table's three indexes may lose an entry and gain one. */
const indexUnitsPerWrite = 6;

const { stack, vendors, call, generate, eventOf, paid, executionOf, stop } = await startMusicStack({
  waitScale: 1,
  leaseSeconds: 30,
});

let serial = 0;

async function runTask(model, vendorSeconds = 0) {
  const prompt = `<${serial++}> ${vendorSeconds > 0 ? "comfy:running" : ""}`.trim();
  const release = vendorSeconds > 0 && model !== "comfy" ? vendors.hold(prompt) : undefined;
  const startedAt = Date.now();
  const { taskId } = await generate({ prompt, model });
  const answerMs = Date.now() - startedAt;
  if (vendorSeconds > 0) {
    await paid(prompt);
    await sleep(vendorSeconds * 1000);
    if (release) release();
    else vendors.jobs.set(vendors.jobOf(prompt), "success");
  }
  await eventOf(taskId, "Music Task Succeeded");
  return { taskId, startedAt, answerMs, eventMs: Date.now() - startedAt };
}

async function costOf(model, vendorSeconds) {
  await sleep(1000);
  const { taskId, startedAt, answerMs } = await runTask(model, vendorSeconds);
  const status = async () => (await stack.sfn.send(new DescribeExecutionCommand(executionOf(taskId)))).status;
  await stack.waitFor("the execution to end", async () => (await status()) === "SUCCEEDED");
  await sleep(1000);

  const { events } = await stack.sfn.send(new GetExecutionHistoryCommand({ ...executionOf(taskId), maxResults: 1000 }));
  const timesOf = (type) => events.filter((event) => event.type === type).map(({ timestamp }) => +timestamp);
  const steps = timesOf("TaskStateEntered");
  const stepSeconds = (sum(timesOf("TaskStateExited")) - sum(steps)) / 1000;
  // The start and the end are billed as transitions too.
  const transitions = events.filter(({ type }) => type.endsWith("StateEntered")).length + 2;

  const calls = stack.calls().filter((made) => made.at >= startedAt && made.function !== "sweeper");
  const made = (...actions) => calls.filter(({ action }) => actions.includes(action));
  const writeUnits = sum(
    made("PutItem", "TransactWriteItems").map(
      ({ action, requestBytes }) =>
        Math.ceil(requestBytes / 1024) * (action === "PutItem" ? 1 : 2) + indexUnitsPerWrite,
    ),
  );
  const readUnits = sum(made("GetItem").map(({ responseBytes }) => Math.ceil(responseBytes / 4096)));
  // An invocation of the outbox is taken to last as long as the api's.
  const outboxRuns = made("StartExecution", "PutEvents").length;
  const shortGigabyteSeconds = (answerMs / 1000) * (gigabytes.api + outboxRuns * gigabytes.outbox);
  const dollars = {
    stepFunctions: transitions * price.transition,
    lambda:
      (1 + outboxRuns + steps.length) * price.invocation +
      (stepSeconds * gigabytes.step + shortGigabyteSeconds) * price.gigabyteSecond,
    rest:
      writeUnits * price.writeUnit +
      readUnits * price.readUnit +
      made("PutObject").length * price.s3Put +
      made("PutEvents").length * price.event,
  };
  const perThousand = [...Object.values(dollars), sum(Object.values(dollars))].map(
    (cost) => `$${(cost * 1000).toFixed(2)}`,
  );
  return [`${model}, ready after ${vendorSeconds} s`, calls.length, transitions, ...perThousand];
}

try {
  for (const model of ["google", "comfy", "google"]) await runTask(model);
  const samples = { bare: [], answer: [], blocking: [], inline: [], polled: [] };
  for (let round = 0; round < rounds; round++) {
    samples.bare.push(await timed(() => call("music_generate", { action: "list" })));
    const { answerMs, eventMs } = await runTask("google");
    samples.answer.push(answerMs);
    samples.blocking.push(eventMs);
    samples.inline.push(await timed(() => call("music_generate", { prompt: `<${serial++}>` })));
    samples.polled.push((await runTask("comfy")).eventMs);
  }
  const names = {
    bare: "a call that touches no store (`list`)",
    answer: "call to queued task",
    blocking: "call to event, blocking provider",
    inline: "call to tracks, with no session",
    polled: "call to event, polled provider (holds one wait of 1 s)",
  };
  const ratio = (values) => (quantile(values, 0.5) / quantile(samples.bare, 0.5)).toFixed(1);
  printTable(
    [`Instant provider, warm, ${rounds} rounds`, "median ms", "slowest ms", "times the first row"],
    Object.entries(samples).map(([key, ms]) => [
      names[key],
      ...[0.5, 1].map((share) => Math.round(quantile(ms, share))),
      ratio(ms),
    ]),
  );

  const costs = [];
  for (const seconds of [0, slowSeconds])
    for (const model of ["google", "comfy"]) costs.push(await costOf(model, seconds));
  printTable(
    ["Task", "AWS calls", "transitions", "Step Functions", "Lambda", "DynamoDB, S3, EventBridge", "per 1,000 tasks"],
    costs,
  );
  console.log(
    "Costs leave out the vendor, storage, transfer, logs, metrics and the sweeper, which runs with or without tasks.",
  );
} finally {
  await stop();
}
