import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, open, readdir, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { backup, DatabaseSync } from "node:sqlite";
import { Failure } from "@mediabus/core/failure";
import { isDiskFull } from "@mediabus/core/storage/disk-full";
import pLimit from "p-limit";

const listFiles = "SELECT row->>'$.file.name' AS name FROM objects WHERE row->>'file' IS NOT NULL";
/** A file that is missing in so many rounds is not being erased: it is lost. */
const roundsForAFile = 3;
const filesAtOnce = 8;

export interface Backup {
  messages: number;
  tasks: number;
  files: number;
}

/** Copies a data folder as it was at one moment, while its server goes on. `output` is a data folder only once it is whole. */
export async function backUp(data: string, output: string): Promise<Backup> {
  if (!existsSync(join(data, "mediabus.db"))) {
    throw new Failure("notFound", `${data} is no folder of \`serve\`. Give the --data that it runs with.`);
  }
  await mkdir(output, { recursive: true, mode: 0o700 });
  if ((await readdir(output)).length > 0) {
    throw new Failure("badRequest", `${output} is not empty. Give each backup a folder of its own.`);
  }
  try {
    return await copyAll(data, output);
  } catch (error) {
    for (const name of await readdir(output)) await rm(join(output, name), { recursive: true });
    throw isDiskFull(error) ? new Failure("unavailable", `The disk of ${output} has no room for the backup.`) : error;
  }
}

async function copyAll(data: string, output: string): Promise<Backup> {
  await mkdir(join(output, "files"), { mode: 0o700 });
  await writeFile(join(output, ".gitignore"), "*\n");
  using database = new DatabaseSync(join(data, "mediabus.db"), { timeout: 5000 });
  const files = await catchUp(database, join(data, "files"), join(output, "files"));
  const count = (table: string): number =>
    Number(
      database
        .prepare(`SELECT count(*) AS n FROM ${table} WHERE row->>'createdAt' IS NOT NULL AND row->>'erasedAt' IS NULL`)
        .get()?.n,
    );
  const counts = { messages: count("messages"), tasks: count("tasks"), files };
  const unfinished = join(output, "unfinished");
  await backup(database, unfinished, { rate: 4096 });
  using keys = new DatabaseSync(join(data, "keys.db"), { timeout: 5000 });
  await backup(keys, join(output, "keys.db"));
  await sync(join(output, "files"));
  await rename(unfinished, join(output, "mediabus.db"));
  await sync(output);
  return counts;
}

/**
 * Leaves the database in a transaction whose files have all been copied, and gives their number. A round copies only
 * what is new, so it is soon short enough for nothing to be erased in it. The first holds up no checkpoint.
 */
async function catchUp(database: DatabaseSync, from: string, to: string): Promise<number> {
  const copied = new Set<string>();
  const misses = new Map<string, number>();
  async function copy(name: string): Promise<void> {
    try {
      await copyFile(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
      copied.add(name);
      await sync(join(to, name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      misses.set(name, (misses.get(name) ?? 0) + 1);
      if (misses.get(name) === roundsForAFile) throw new Failure("notFound", `${join(from, name)} has been lost.`);
    }
  }
  for (let round = 0; ; round++) {
    if (round > 0) database.exec("BEGIN");
    const wanted = new Set(
      database
        .prepare(listFiles)
        .all()
        .map(({ name }) => String(name)),
    );
    await pLimit(filesAtOnce).map(wanted.difference(copied), copy);
    if (round > 0 && wanted.isSubsetOf(copied)) {
      for (const name of copied.difference(wanted)) await rm(join(to, name));
      return wanted.size;
    }
    if (round > 0) database.exec("ROLLBACK");
  }
}

async function sync(path: string): Promise<void> {
  await using file = await open(path);
  await file.sync();
}
