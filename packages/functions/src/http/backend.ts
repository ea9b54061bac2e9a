import { setTimeout as sleep } from "node:timers/promises";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import type { Backend } from "@mediabus/core/http/backend";
import { maxFileBytes } from "@mediabus/core/intake/plan";
import { takeSeat } from "@mediabus/core/queue/seats";
import { classify } from "@mediabus/runtime/attachments";
import { environment, operationsUntil } from "../api/operations.ts";
import { s3 } from "../aws/s3-objects.ts";
import { inbox } from "../messages/inbox.ts";
import { messageServices } from "../messages/services.ts";
import { keyTable } from "./key-table.ts";
import { s3Links } from "./links.ts";
import { seatCount } from "./seats.ts";

const limits: Backend["limits"] = {
  // Lambda takes 6 MiB, of which base64 uses a quarter and the headers a little.
  maxRequestBytes: 4_600_000,
  maxUploadBytes: maxFileBytes,
  // Node's fetch gives up on an answer after 300 s.
  maxWaitSeconds: 280,
};

export async function awsBackend(): Promise<Backend> {
  return {
    ...messageServices,
    limits,
    // With no time left, a music call answers as soon as it has a task.
    operations: operationsUntil(0),
    keys: keyTable,
    inbox,
    links: await s3Links(),
    classify,
    environment: async () => environment,
    store,
    takeSeat: async () => takeSeat({ seats: await seatCount(), seconds: limits.maxWaitSeconds + 30 }, messageServices),
    nextChange: (_id, signal) => nextPoll(signal),
  };
}

/** Lambda holds the whole request in memory anyway, and the SDK repeats only a put whose body is no stream. */
const store: Backend["store"] = async (Key, content) => {
  const Body = Buffer.concat(await Array.fromAsync(content));
  return { versionId: (await s3.send(new PutObjectCommand({ Bucket: inbox.bucket, Key, Body }))).VersionId };
};

const waitingSince = new WeakMap<AbortSignal, number>();

/** Nothing tells a function that a row has changed. A pause is a tenth of the wait so far, from 0.1 to 1 s. */
async function nextPoll(signal: AbortSignal): Promise<void> {
  const since = waitingSince.get(signal) ?? Date.now();
  waitingSince.set(signal, since);
  await sleep(Math.min(Math.max((Date.now() - since) / 10, 100), 1000), undefined, { signal }).catch(() => {});
}
