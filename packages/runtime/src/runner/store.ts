import { EventEmitter, once } from "node:events";
import { DatabaseSync } from "node:sqlite";
import type { Eraser } from "@mediabus/core/erase/stores";
import type { Inbox } from "@mediabus/core/intake/inbox";
import type { WorkerServices } from "@mediabus/core/job/services";
import type { TaskStore } from "@mediabus/core/music/ports";
import type { ResultStore } from "@mediabus/core/storage/results";
import type { Ledger } from "@mediabus/core/usage/ledger";
import { fileInPlace, inboxOf, resultsOf } from "./buckets.ts";
import { eraserOf } from "./eraser.ts";
import { openLedger } from "./ledger.ts";
import { Objects } from "./objects.ts";
import { type Shelf, scratchShelf } from "./shelves.ts";
import { openTables, type Tables, taskStoreOf } from "./tables.ts";

/** What the runner has in place of the stack's tables and buckets. */
export interface Store extends Pick<WorkerServices, "copyToDisk"> {
  tables: Tables;
  objects: Objects;
  inbox: Inbox;
  results: ResultStore;
  tasks: TaskStore;
  ledger: Ledger;
  eraser: Eraser;
  /** Takes what was erased off the disk, or soon will if a backup is reading it. */
  purge(): void;
  /** Resolves at the next write of this message's or task's row, or on an abort. */
  nextChange(id: string, signal?: AbortSignal): Promise<void>;
}

/** For a command, which keeps nothing: its rows are in memory, and its files are scratch. */
export function openPassingStore(env: NodeJS.ProcessEnv): Store {
  return storeOn(new DatabaseSync(":memory:"), scratchShelf(env));
}

export function storeOn(database: DatabaseSync, shelf: Shelf): Store {
  const tables = openTables(database);
  const objects = new Objects(database, shelf, ({ uri }) => {
    const [, id = ""] = /^mediabus:\/\/results\/\w+\/(\w{32})\//.exec(uri) ?? [];
    return tables.messages.fieldOf(id, "tenant") ?? tables.tasks.fieldOf(id, "tenant");
  });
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
    purge() {},
    copyToDisk: (location) => fileInPlace(objects, location),
    nextChange: async (id, signal) => void (await once(changes, `row ${id}`, { signal }).catch(() => {})),
  };
}
