import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";

/** Of the tables. Each record in them has a version of its own as well. */
const layoutVersion = 1;
const sqliteBusy = 5;

/** An `exclusive` database is this process's alone, until it is closed or the process ends in any way. */
export function openDatabase(folder: string, name: string, access: "exclusive" | "shared"): DatabaseSync {
  const isNew = mkdirSync(folder, { recursive: true, mode: 0o700 }) !== undefined;
  if (isNew) writeFileSync(join(folder, ".gitignore"), "*\n");
  const database = new DatabaseSync(join(folder, name), { timeout: 2000 });
  try {
    if (access === "exclusive") database.exec("PRAGMA locking_mode = EXCLUSIVE");
    database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
    const version = Number(database.prepare("PRAGMA user_version").get()?.user_version);
    if (version > layoutVersion)
      throw new Failure("unavailable", `A later mediabus wrote ${folder}. Upgrade this one.`);
    if (version < layoutVersion) database.exec(`PRAGMA user_version = ${layoutVersion}`);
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
export function deferSyncs(database: DatabaseSync): () => void {
  database.exec("PRAGMA synchronous = NORMAL");
  const countChanges = database.prepare("SELECT total_changes() AS count");
  let synced = countChanges.get()?.count;
  return () => {
    const changes = database.isOpen ? countChanges.get()?.count : synced;
    if (changes === synced) return;
    // SQLite syncs its log only as it commits, so this commits what is there already.
    database.exec(`PRAGMA synchronous = FULL; PRAGMA user_version = ${layoutVersion}; PRAGMA synchronous = NORMAL`);
    synced = changes;
  };
}

/** What was deleted is still in the log until this is called. */
export function purgeLog(database: DatabaseSync): void {
  database.exec("PRAGMA wal_checkpoint(TRUNCATE)");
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
