import { closeSync, fdatasyncSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";

/** Of the tables. Each record in them has a version of its own as well. Version 1 knew no scopes of keys. */
const layoutVersion = 2;
const sqliteBusy = 5;
const timeout = 2000;

/** The folder is this process's alone, until the lock is disposed or the process ends in any way. Others may read it. */
export function lockFolder(folder: string): Disposable {
  return opened(folder, "lock", (database) => database.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE"));
}

export function openDatabase(folder: string, name: string): DatabaseSync {
  return opened(folder, name, (database) => {
    // Without the last two, macOS leaves what is synced in the drive's cache.
    database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
      PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON`);
    const version = Number(database.prepare("PRAGMA user_version").get()?.user_version);
    if (version > layoutVersion)
      throw new Failure("unavailable", `A later mediabus wrote ${folder}. Upgrade this one.`);
    if (version < layoutVersion) database.exec(`PRAGMA user_version = ${layoutVersion}`);
  });
}

function opened(folder: string, name: string, setUp: (database: DatabaseSync) => void): DatabaseSync {
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
  const database = new DatabaseSync(join(folder, name), { timeout });
  try {
    setUp(database);
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode !== sqliteBusy) throw error;
    throw new Failure("unavailable", `Another server is using ${folder}. Stop it, or give this one its own --data.`);
  }
}

/**
 * From now on a write outlasts the process at once, but a power cut only after the function that this gives has been
 * called. Writes outlast one in their order. A message makes a dozen, and the disk's wait is most of what each costs.
 */
export function deferSyncs(database: DatabaseSync): (() => void) & Disposable {
  // One write that SQLite syncs itself, with the log's place in its folder.
  database.exec(`PRAGMA user_version = ${layoutVersion}; PRAGMA synchronous = NORMAL`);
  // SQLite would sync its log only for a commit, which a full disk has no room for.
  const log = openSync(`${database.location()}-wal`, "r+");
  const countChanges = database.prepare("SELECT total_changes() AS count");
  let synced = countChanges.get()?.count;
  function sync(): void {
    const changes = database.isOpen ? countChanges.get()?.count : synced;
    if (changes !== synced) fdatasyncSync(log);
    synced = changes;
  }
  return Object.assign(sync, { [Symbol.dispose]: () => closeSync(log) });
}

/** What was deleted is still in the log until this is called. Gives whether it could, and waits for no reader. */
export function purgeLog(database: DatabaseSync): boolean {
  database.exec("PRAGMA busy_timeout = 0");
  try {
    return database.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get()?.busy === 0;
  } finally {
    database.exec(`PRAGMA busy_timeout = ${timeout}`);
  }
}

export function inTransaction(database: DatabaseSync, work: () => void): void {
  database.exec("BEGIN");
  try {
    work();
    database.exec("COMMIT");
  } finally {
    if (database.isTransaction) database.exec("ROLLBACK");
  }
}
