import type { Config } from "@mediabus/core/config";
import { Failure } from "@mediabus/core/failure";
import type { LocalFile } from "@mediabus/core/files";
import type { Backend } from "@mediabus/core/http/backend";
import type { Machine, UploadLinks } from "@mediabus/core/http/machine";
import { transcriptSoFar } from "@mediabus/core/result/so-far";
import { classify } from "../attachments.ts";
import { openArrivals } from "./arrivals.ts";
import { backlogOf } from "./backlog.ts";
import { resultsOf } from "./buckets.ts";
import type { DataFolder } from "./data-folder.ts";
import { watchDisk } from "./disk-watch.ts";
import { openEventLog } from "./event-log.ts";
import { runMessages } from "./messages.ts";
import { runTasks } from "./music.ts";
import { endingIn, type Observer } from "./observer.ts";
import { servedOperations } from "./operations.ts";
import { previewer } from "./preview.ts";
import { openReaders, type Readers, type ToolSource } from "./readers.ts";
import { roomOn } from "./room.ts";
import { inBackground, keepSweeping, type Setting } from "./setting.ts";
import { uploadLinksIn } from "./upload-links.ts";
import { runWebhooks } from "./webhooks.ts";

/** For the writes that no answer follows, such as a vendor's reading that nobody has asked for yet. */
const syncEveryMs = 100;
const expireEveryMs = 3_600_000;

interface ServiceOptions {
  folder: DataFolder;
  config: Config;
  env: NodeJS.ProcessEnv;
  telemetry: Observer;
  tools: ToolSource;
  /** The most messages and tasks that may be unfinished. */
  maxBacklog: number;
  /** A recording to load the speech engine with. */
  sample?: LocalFile;
}

export type Gauges = Record<"backlog" | "webhookBacklog" | "freeBytes" | "roomBytes", number>;

/** All of a `Backend` that does not depend on how it is reached. */
export interface Service extends Omit<Backend, "limits" | "keys" | "links">, Disposable {
  machine: Machine;
  uploadLinks: UploadLinks;
  gauges(): Gauges;
  /** Takes no more work, and answers those who wait. Gives the calls for music that are still under way. */
  stop(): Promise<unknown>[];
}

/** The whole product in this process: the steps that the stack runs, on a folder in place of its stores. */
export async function startService({ tools, maxBacklog, sample, ...options }: ServiceOptions): Promise<Service> {
  const { folder, config, env, telemetry } = options;
  const { tables, objects, inbox, disk } = folder;
  const stopper = new AbortController();
  const room = roomOn(disk, objects, config);
  const backlog = backlogOf(tables, config, maxBacklog);
  const uploadLinks = uploadLinksIn(folder.serverTables, room);
  const diskWatch = watchDisk(disk, telemetry);
  const events = openEventLog(folder, config.retentionDays, {
    onLogging: (event) => webhooks.dispatch(event),
    onLogged: (type, detail) =>
      inBackground(telemetry, () => {
        const ending = endingIn(type, detail);
        if (ending) telemetry.ended(ending);
      }),
  });
  const setting: Setting = {
    ...{ config, env, telemetry, bus: events, stopping: stopper.signal },
    store: { ...folder, results: resultsOf(objects, room) },
    queueing: { whenReady: diskWatch.whenWritable, onWait: telemetry.waited, onArrival: (key) => arrivals.taken(key) },
  };
  const readers = await openReaders(setting, tools);
  if (sample) await warmUp(readers, sample).catch(({ message }) => telemetry.warn(message));
  const messages = runMessages(setting, readers);
  const tasks = runTasks(setting);
  const arrivals = openArrivals(folder, room, messages.services.queues.sendArrival);
  const webhooks = runWebhooks(folder, setting);

  const expire = (): Promise<void> => disk.withReserve(() => folder.expire(Date.now(), config.retentionDays));
  await expire();
  await disk.withReserve(async () => {
    for (const part of [messages, arrivals, tasks]) await part.resume();
  });
  const timers = [
    keepSweeping(telemetry, () => disk.isOutOfSpace() || messages.sweep()),
    keepSweeping(telemetry, () => disk.isOutOfSpace() || tasks.sweep()),
    setInterval(inBackground, expireEveryMs, telemetry, expire),
    setInterval(inBackground, syncEveryMs, telemetry, folder.sync),
    diskWatch,
  ];

  const trouble = (): Failure | undefined =>
    stopper.signal.aborted ? new Failure("unavailable", "The server is stopping.") : diskWatch.trouble();
  const environment = await readers.reader.environment();
  return {
    ...{ config, telemetry, inbox, classify, uploadLinks, results: folder.results, now: Date.now },
    messages: messages.services.messages,
    environment: async () => environment,
    operations: servedOperations(folder, setting, { messages, tasks, webhooks, arrivals, uploadLinks, environment }),
    store: arrivals.store,
    nextChange: folder.nextChange,
    machine: {
      events,
      transcriptSoFar: (message) => transcriptSoFar(message, messages.services),
      preview: previewer(messages.services, tools, env),
      stopping: stopper.signal,
      trouble: () => trouble()?.message,
      takePlace: (tenant, mayBeRepeat) => backlog.takePlace(tenant, mayBeRepeat, trouble() ?? room.refusal(tenant, 0)),
    },
    gauges: () => ({
      backlog: backlog.size(),
      webhookBacklog: folder.serverTables.dispatches.count("true"),
      freeBytes: disk.freeBytes(),
      roomBytes: disk.roomBytes(),
    }),
    stop() {
      stopper.abort();
      return tasks.stepsUnderWay();
    },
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
