import { EventEmitter, once } from "node:events";
import type { Operation } from "@mediabus/core/api/envelope";
import type { Config } from "@mediabus/core/config";
import { eraseOperations } from "@mediabus/core/erase/operation";
import type { LocalFile } from "@mediabus/core/files";
import type { Backend } from "@mediabus/core/http/backend";
import { isManifest } from "@mediabus/core/message/message-row";
import { messageOperations } from "@mediabus/core/operations/messages";
import { errorFacts, type Telemetry } from "@mediabus/core/telemetry";
import { usageOperations } from "@mediabus/core/usage/report";
import { classify } from "../attachments.ts";
import { catalog } from "../catalog.ts";
import { inboxUri, onlyVersion } from "./buckets.ts";
import type { DataFolder } from "./folder.ts";
import { runMessages } from "./messages.ts";
import { runTasks } from "./music.ts";
import { openReaders, type Readers, type ToolSource } from "./readers.ts";
import type { Setting } from "./setting.ts";
import { collectSpentBuffers } from "./spent-buffers.ts";

const sweepEveryMs = 10_000;
const expireEveryMs = 3_600_000;
const isUnfinished = "row->>'state' IN ('queued', 'running')";

interface ServiceOptions {
  folder: DataFolder;
  config: Config;
  env: NodeJS.ProcessEnv;
  telemetry: Telemetry;
  tools: ToolSource;
  /** The most messages and tasks that may be unfinished. */
  maxBacklog: number;
  /** A recording to load the speech engine with. */
  sample?: LocalFile;
}

/** All of a `Backend` that does not depend on how it is reached. */
export type Service = Omit<Backend, "limits" | "keys" | "links"> & Disposable;

/** The whole product in this process: the steps that the stack runs, on a folder in place of its stores. */
export async function startService({ tools, maxBacklog, sample, ...options }: ServiceOptions): Promise<Service> {
  const { folder, config, telemetry } = options;
  const { tables, objects, inbox } = folder;
  const inBackground: Setting["inBackground"] = (work) => {
    setImmediate(() =>
      Promise.try(work).catch((error) => telemetry.warn("A step ended in an error", errorFacts(error))),
    );
  };
  const setting = { ...options, inBackground };
  const readers = await openReaders(setting, tools);
  if (sample) await warmUp(readers, sample).catch(({ message }) => telemetry.warn(message));
  const messages = runMessages(setting, readers);
  const tasks = runTasks(setting);
  const { services } = messages;

  const changes = new EventEmitter().setMaxListeners(0);
  tables.messages.watch(({ messageId }) => changes.emit(`row ${messageId}`));
  tables.tasks.watch(({ taskId }) => changes.emit(`row ${taskId}`));

  const expire = (): Promise<void> => folder.expire(Date.now(), config.retentionDays);
  await expire();
  await messages.resume();
  await tasks.resume();
  const timers = [
    setInterval(inBackground, sweepEveryMs, messages.sweep),
    setInterval(inBackground, sweepEveryMs, tasks.sweep),
    setInterval(inBackground, expireEveryMs, expire),
    collectSpentBuffers(),
  ];

  const indexes = { messageIndex: tables.messages.readIndex, taskIndex: tables.tasks.readIndex };
  const erasing = Object.entries(eraseOperations({ ...services, ...folder, ...indexes, catalog })).map(
    ([name, erase]): [string, Operation] => [name, (request) => erase(request).finally(folder.purge)],
  );
  return {
    ...{ config, telemetry, inbox, classify, messages: services.messages, results: folder.results, now: Date.now },
    environment: readers.reader.environment,
    operations: {
      ...messageOperations({ ...services, ...indexes, environment: await readers.reader.environment() }),
      ...usageOperations(folder.ledger),
      ...tasks.operations,
      ...Object.fromEntries(erasing),
    },
    async store(key, content) {
      if (key.startsWith("attachments/")) await objects.putFile(inboxUri(key), content, { isFinal: true });
      else objects.putText(inboxUri(key), Buffer.concat(await Array.fromAsync(content)).toString());
      if (isManifest({ key })) await services.queues.sendArrival({ formatVersion: 1, key, versionId: onlyVersion });
      return { versionId: onlyVersion };
    },
    nextChange: async (id, signal) => void (await once(changes, `row ${id}`, { signal }).catch(() => {})),
    room: () => maxBacklog - tables.messages.count(isUnfinished) - tables.tasks.count(isUnfinished),
    [Symbol.dispose]() {
      for (const timer of timers) clearInterval(timer);
    },
  };
}

/** An engine that only stands behind a vendor is not loaded until it is needed. */
async function warmUp({ reader, firstEntry }: Readers, sample: LocalFile): Promise<void> {
  const entry = firstEntry("audio");
  if (entry?.type !== "engine") return;
  await using media = await reader.open(sample, "audio");
  await media.read(entry, { attachmentIndex: 0, uri: "" });
}
