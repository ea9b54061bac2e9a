import { join } from "node:path";
import { keyIn } from "@mediabus/core/erase/inbox-files";
import { usageKeptDays } from "@mediabus/core/usage/ledger";
import { deferSyncs, inTransaction, lockFolder, openDatabase, purgeLog } from "./database.ts";
import { type Disk, diskOf } from "./disk.ts";
import { deleteChargesBefore } from "./ledger.ts";
import { openServerTables, type ServerTables } from "./server-tables.ts";
import { lastingShelf, type Shelf } from "./shelves.ts";
import { type Store, storeOn } from "./store.ts";

const dayMs = 86_400_000;

/** Everything that a server stores, but for its keys. Nothing more is written once it is disposed. */
export interface DataFolder extends Store, Disposable {
  serverTables: ServerTables;
  disk: Disk;
  inTransaction(work: () => void): void;
  expire(now: number, retentionDays: number): Promise<void>;
  /** Until this is called, a power cut may undo the latest writes of messages. */
  sync(): void;
}

/** Throws a `Failure` if another process has it open. */
export async function openDataFolder(path: string): Promise<DataFolder> {
  using untilOpen = new DisposableStack();
  untilOpen.use(lockFolder(path));
  const disk = diskOf(path);
  const folder = await disk.withReserve(() => openParts(path, untilOpen));
  disk.refillReserve();
  const open = untilOpen.move();
  return { ...folder, disk, [Symbol.dispose]: () => open.dispose() };
}

async function openParts(path: string, open: DisposableStack): Promise<Omit<DataFolder, "disk" | keyof Disposable>> {
  const database = open.use(openDatabase(path, "mediabus.db"));
  const syncLog = open.use(deferSyncs(database));
  let isPurgeOwed = false;
  function purge(): void {
    isPurgeOwed = !purgeLog(database);
  }
  function sync(): void {
    syncLog();
    if (isPurgeOwed && database.isOpen) purge();
  }
  const shelf = lastingShelf(join(path, "files"));
  // The row that pointed to a file must never come back without it.
  const remove: Shelf["remove"] = (name) => Promise.try(sync).then(() => shelf.remove(name));
  const store = storeOn(database, { ...shelf, remove });
  const { tables, objects, tasks, inbox } = store;
  const serverTables = openServerTables(database);
  // Its key ends in the file's name.
  objects.watchDeletions((uri) => uri.startsWith(inbox.uriOf("")) && serverTables.loose.delete(keyIn(inbox, uri)));
  await objects.deleteStrays(await shelf.names());
  objects.findOwners();
  return {
    ...{ ...store, serverTables, sync, purge },
    // A request for music is on record before it is paid for.
    tasks: { ...tasks, swap: (previous, next) => tasks.swap(previous, next).finally(sync) },
    inTransaction: (work) => inTransaction(database, work),
    async expire(now, retentionDays) {
      const { events, dispatches, uploadLinks } = serverTables;
      for (const table of [...Object.values(tables), events, dispatches, uploadLinks]) table.expire(now);
      // A day later, so that no row outlives an object that it points to.
      await objects.deleteOlderThan(now - (retentionDays + 1) * dayMs);
      deleteChargesBefore(database, now - usageKeptDays * dayMs);
      purge();
    },
  };
}
