import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Eraser } from "@mediabus/core/erase/stores";
import type { Inbox } from "@mediabus/core/intake/inbox";
import type { WorkerServices } from "@mediabus/core/job/services";
import type { TaskStore } from "@mediabus/core/music/ports";
import type { ResultStore } from "@mediabus/core/storage/results";
import { type Ledger, usageKeptDays } from "@mediabus/core/usage/ledger";
import { fileInPlace, inboxOf, resultsOf } from "./buckets.ts";
import { deferSyncs, openDatabase, purgeLog } from "./database.ts";
import { eraserOf } from "./eraser.ts";
import { deleteChargesBefore, openLedger } from "./ledger.ts";
import { Objects } from "./objects.ts";
import { lastingShelf, type Shelf, scratchShelf } from "./shelves.ts";
import { openTables, type Tables, taskStoreOf } from "./tables.ts";

const dayMs = 86_400_000;

/** What the runner has in place of the stack's tables and buckets. */
export interface Store extends Pick<WorkerServices, "copyToDisk"> {
  tables: Tables;
  objects: Objects;
  inbox: Inbox;
  results: ResultStore;
  tasks: TaskStore;
  ledger: Ledger;
  eraser: Eraser;
  /** Takes what was erased off the disk. */
  purge(): void;
  /** Resolves at the next write of this message's or task's row, or on an abort. */
  nextChange(id: string, signal?: AbortSignal): Promise<void>;
}

/** Everything that a server stores, but for its keys. Nothing more is written once it is disposed. */
export interface DataFolder extends Store, Disposable {
  expire(now: number, retentionDays: number): Promise<void>;
  /** Until this is called, a power cut may undo the latest writes of messages. */
  sync(): void;
}

/** Throws a `Failure` if another process has it open. */
export async function openDataFolder(path: string): Promise<DataFolder> {
  const database = openDatabase(path, "mediabus.db", "exclusive");
  const sync = deferSyncs(database);
  const shelf = lastingShelf(join(path, "files"));
  // The row that pointed to a file must never come back without it.
  const remove: Shelf["remove"] = (name) => Promise.try(sync).then(() => shelf.remove(name));
  const store = storeOn(database, { ...shelf, remove });
  const { tables, objects, tasks } = store;
  await objects.deleteStrays(await shelf.names());
  return {
    ...store,
    // A request for music is on record before it is paid for.
    tasks: { ...tasks, swap: (previous, next) => tasks.swap(previous, next).finally(sync) },
    sync,
    async expire(now, retentionDays) {
      for (const table of Object.values(tables)) table.expire(now);
      // A day later, so that no row outlives an object that it points to.
      await objects.deleteOlderThan(now - (retentionDays + 1) * dayMs);
      deleteChargesBefore(database, now - usageKeptDays * dayMs);
      purgeLog(database);
    },
    [Symbol.dispose]: () => database.close(),
  };
}

/** For a command, which keeps nothing: its rows are in memory, and its files are scratch. */
export function openPassingStore(env: NodeJS.ProcessEnv): Store {
  return storeOn(new DatabaseSync(":memory:"), scratchShelf(env));
}

function storeOn(database: DatabaseSync, shelf: Shelf): Store {
  const tables = openTables(database);
  const objects = new Objects(database, shelf);
  const changes = new EventEmitter().setMaxListeners(0);
  tables.messages.watch(({ messageId }) => changes.emit(`row ${messageId}`));
  tables.tasks.watch(({ taskId }) => changes.emit(`row ${taskId}`));
  return {
    tables,
    objects,
    inbox: inboxOf(objects),
    results: resultsOf(objects),
    tasks: taskStoreOf(tables, database),
    ledger: openLedger(database),
    eraser: eraserOf(tables, objects),
    purge: () => purgeLog(database),
    copyToDisk: (location) => fileInPlace(objects, location),
    nextChange: async (id, signal) => void (await once(changes, `row ${id}`, { signal }).catch(() => {})),
  };
}
