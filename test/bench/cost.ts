// What one voice note costs on AWS, transcription aside, from the calls that the real handlers make for it.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { startAwsProxy } from "../faults/aws-proxy.ts";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { startVendorServer } from "../support/vendor-server.ts";
import { price } from "./prices.ts";
import { printTable, sum } from "./report.ts";

/** Assumed, since the emulator's timings say nothing of AWS's: how long a function waits for each kind of call. */
const callMs = { s3: 30, dynamodb: 6, sqs: 15, events: 20 };
const gigabytes = { ingest: 0.5, "audio-worker": 3008 / 1024, outbox: 0.5 };
/** Lambda's own START, END and REPORT lines. */
const platformLogBytes = 350;

const writes = [];
using proxy = await startAwsProxy(
  () => stack.endpoint,
  ({ input }) => void (input?.Item && writes.push(input)),
);
await using vendor = await startVendorServer();
const viaProxy = { AWS_ENDPOINT_URL_DYNAMODB: proxy.url };
// Reuse stays on, as it is by default: its write is part of the price.
const config = { tools: { media: { audio: { models: [{ provider: "groq", baseUrl: vendor.url }] } } } };
await using stack = await startTestStack({ config, env: viaProxy });

const key = "uploads/2026-01-01/voice-note-0001.oga";
await stack.upload(key, await readFile(await fixture("voice.ogg")), { "session-key": "telegram:123456789" });
await stack.nextEvent("Media Understood");
await sleep(1000);

/** An item's size as DynamoDB counts it. */
function sizeOf(attributes) {
  const size = ({ S, N, M, L }) =>
    (S !== undefined && Buffer.byteLength(S)) ||
    (N && 1 + Math.ceil(N.length / 2)) ||
    (M && 3 + Object.keys(M).length + sizeOf(M)) ||
    (L && 3 + L.length + sum(L.map(size))) ||
    1;
  return sum(Object.entries(attributes).map(([name, value]) => name.length + size(value)));
}

/** A put is billed on the larger of the two items. An index bills for an entry that goes and for one that comes. */
function writeUnits({ TableName, Item }, position) {
  const before = writes.slice(0, position).findLast((write) => write.TableName === TableName)?.Item ?? {};
  const moved = ["dueAt", "recent", "sessionKey", "tenantShard"].filter((name) => before[name]?.S !== Item[name]?.S);
  const indexUnits = sum(moved.map((name) => Number(name in before) + Number(name in Item)));
  return Math.ceil(Math.max(sizeOf(before), sizeOf(Item)) / 1024) + indexUnits;
}

const calls = stack.calls();
const count = (service, action) =>
  calls.filter((call) => call.service === service && call.action.startsWith(action)).length;
const functions = Object.keys(gigabytes);
// S3 sends the upload's message, and Lambda receives and deletes that and each one that we send.
const sqsRequests = count("sqs", "") + 1 + 2 * (1 + count("sqs", "Send"));
// The worker goes on working while it extends its message's visibility.
const awaited = calls.filter(({ action }) => action !== "ChangeMessageVisibility");
const gigabyteSeconds = sum(awaited.map((call) => (gigabytes[call.function] * callMs[call.service]) / 1000));
const logBytes = sum(functions.map((name) => platformLogBytes + stack.logs(name).length));

const lines = [
  ["S3 writes, the upload included", 1 + count("s3", "Put"), price.s3Put],
  ["S3 reads", count("s3", "Get"), price.s3Get],
  ["DynamoDB write units, indexes included", sum(writes.map(writeUnits)), price.writeUnit],
  ["DynamoDB read units", count("dynamodb", "Get") + count("dynamodb", "Query"), price.readUnit],
  ["SQS requests", sqsRequests, price.sqsRequest],
  ["EventBridge events", count("events", "Put"), price.event],
  ["Lambda invocations", functions.length, price.invocation],
  ["Lambda GB-seconds spent waiting for those calls", gigabyteSeconds, price.gigabyteSecond],
  ["Bytes logged", logBytes, price.logByte],
];
const perMillion = (dollars) => `$${(dollars * 1e6).toFixed(2)}`;
printTable(
  ["For one voice note", "Count", "Per million notes"],
  [
    ...lines.map(([what, units, each]) => [what, +units.toFixed(2), perMillion(units * each)]),
    ["Total", "", perMillion(sum(lines.map(([, units, each]) => units * each)))],
  ],
);
