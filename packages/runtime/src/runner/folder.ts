import { join } from "node:path";
import type { Eraser } from "@mediabus/core/erase/stores";
import type { Inbox } from "@mediabus/core/intake/inbox";
import type { TaskStore } from "@mediabus/core/music/ports";
import type { ResultStore } from "@mediabus/core/storage/results";
import { type Ledger, usageKeptDays } from "@mediabus/core/usage/ledger";
import { inboxOf, resultsOf } from "./buckets.ts";
import { openDatabase, purgeLog } from "./database.ts";
import { eraserOf } from "./eraser.ts";
import { deleteChargesBefore, openLedger } from "./ledger.ts";
import { Objects } from "./objects.ts";
import { openTables, type Tables, taskStoreOf } from "./tables.ts";

const dayMs = 86_400_000;

/** Everything that a server stores, but for its keys. Nothing more is written once it is disposed. */
export interface DataFolder extends Disposable {
  tables: Tables;
  objects: Objects;
  inbox: Inbox;
  results: ResultStore;
  tasks: TaskStore;
  ledger: Ledger;
  eraser: Eraser;
  expire(now: number, retentionDays: number): Promise<void>;
  /** Takes what was erased off the disk. */
  purge(): void;
}

/** Throws a `Failure` if another process has it open. */
export async function openDataFolder(path: string): Promise<DataFolder> {
  const database = openDatabase(path, "mediabus.db", "exclusive");
  const tables = openTables(database);
  const objects = new Objects(database, join(path, "files"));
  await objects.deleteStrays();
  return {
    tables,
    objects,
    inbox: inboxOf(objects),
    results: resultsOf(objects),
    tasks: taskStoreOf(tables, database),
    ledger: openLedger(database),
    eraser: eraserOf(tables, objects),
    async expire(now, retentionDays) {
      for (const table of Object.values(tables)) table.expire(now);
      // A day later, so that no row outlives an object that it points to.
      await objects.deleteOlderThan(now - (retentionDays + 1) * dayMs);
      deleteChargesBefore(database, now - usageKeptDays * dayMs);
      purgeLog(database);
    },
    purge: () => purgeLog(database),
    [Symbol.dispose]: () => database.close(),
  };
}
