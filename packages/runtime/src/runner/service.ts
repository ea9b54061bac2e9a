import type { Config } from "@mediabus/core/config";
import type { LocalFile } from "@mediabus/core/files";
import type { Backend } from "@mediabus/core/http/backend";
import { keysSetIn } from "@mediabus/core/keys";
import { eraseOperations } from "@mediabus/core/operations/erase";
import { messageOperations } from "@mediabus/core/operations/messages";
import { taskOperations } from "@mediabus/core/operations/tasks";
import { usageOperations } from "@mediabus/core/operations/usage";
import type { Telemetry } from "@mediabus/core/telemetry";
import { classify } from "../attachments.ts";
import { catalog } from "../catalog.ts";
import { inboxImageSource } from "../image-source.ts";
import { inboxUri, onlyVersion } from "./buckets.ts";
import { runMessages } from "./messages.ts";
import { runTasks } from "./music.ts";
import { openReaders, type Readers, type ToolSource } from "./readers.ts";
import { inBackground, keepSweeping } from "./setting.ts";
import { collectSpentBuffers } from "./spent-buffers.ts";
import type { DataFolder } from "./store.ts";

/** For the writes that no answer follows, such as a vendor's reading that nobody has asked for yet. */
const syncEveryMs = 100;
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
  const { folder, config, env, telemetry } = options;
  const { tables, objects, inbox } = folder;
  const setting = { store: folder, config, env, telemetry };
  const readers = await openReaders(setting, tools);
  if (sample) await warmUp(readers, sample).catch(({ message }) => telemetry.warn(message));
  const messages = runMessages(setting, readers);
  const tasks = runTasks(setting);
  const { services } = messages;

  const expire = (): Promise<void> => folder.expire(Date.now(), config.retentionDays);
  await expire();
  await messages.resume();
  await tasks.resume();
  const timers = [
    keepSweeping(telemetry, messages.sweep),
    keepSweeping(telemetry, tasks.sweep),
    setInterval(inBackground, expireEveryMs, telemetry, expire),
    setInterval(inBackground, syncEveryMs, telemetry, folder.sync),
    collectSpentBuffers(),
  ];

  const indexes = { messageIndex: tables.messages.readIndex, taskIndex: tables.tasks.readIndex };
  const { erase } = eraseOperations({ ...services, ...folder, ...indexes, catalog });
  return {
    ...{ config, telemetry, inbox, classify, messages: services.messages, results: folder.results, now: Date.now },
    environment: readers.reader.environment,
    operations: {
      ...messageOperations({ ...services, ...indexes, environment: await readers.reader.environment() }),
      ...usageOperations(folder.ledger),
      ...taskOperations({
        ...{ ...tasks.steps, ...indexes, tasks: folder.tasks, keyNames: keysSetIn(env) },
        images: inboxImageSource(config, env, folder),
        waitForEnd: async (task) => task,
      }),
      erase: (target, caller) => erase(target, caller).finally(folder.purge),
    },
    async store(key, content, metadata) {
      const isFile = /^(attachments|uploads)\//.test(key);
      if (isFile) await objects.putFile(inboxUri(key), content, { isFinal: true, metadata });
      else objects.putText(inboxUri(key), Buffer.concat(await Array.fromAsync(content)).toString());
      const isMessage = /^(messages|uploads)\//.test(key);
      if (isMessage) await services.queues.sendArrival({ formatVersion: 1, key, versionId: onlyVersion });
      return { versionId: onlyVersion };
    },
    nextChange: folder.nextChange,
    room: () => maxBacklog - tables.messages.count(isUnfinished) - tables.tasks.count(isUnfinished),
    [Symbol.dispose]() {
      for (const timer of timers) timer[Symbol.dispose]();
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
