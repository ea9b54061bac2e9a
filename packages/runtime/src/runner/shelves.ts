import { randomUUID } from "node:crypto";
import { mkdirSync } from "node:fs";
import { open, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createScratch, removeScratch } from "../scratch.ts";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Where the files of objects lie, under names that mean nothing. */
export interface Shelf {
  /** Gives the new file's name, and leaves nothing if it throws. */
  add(content: Chunks): Promise<string>;
  pathOf(name: string): string;
  remove(name: string): Promise<void>;
}

const fileName = /^[\da-f-]{36}\.bin$/;

/** A file is whole on disk before it has a name to be found by. So a crash can leave one too many, but never too few. */
export function lastingShelf(folder: string): Shelf & { names(): Promise<string[]> } {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const pathOf = (name: string): string => join(folder, name);
  const remove = (name: string): Promise<void> => rm(pathOf(name), { force: true });
  return {
    pathOf,
    remove,
    names: async () => (await readdir(folder)).filter((name) => fileName.test(name)),
    async add(content) {
      const name = `${randomUUID()}.bin`;
      try {
        await using file = await open(pathOf(name), "wx", 0o600);
        await writeFile(file, content);
        await using listing = await open(folder);
        await Promise.all([file.sync(), listing.sync()]);
        return name;
      } catch (error) {
        await remove(name);
        throw error;
      }
    },
  };
}

/** Each file has a scratch folder, so nothing is on disk while there is no file, and none outlasts the process. */
export function scratchShelf(env: NodeJS.ProcessEnv): Shelf {
  const pathOf = (folder: string): string => join(folder, "file");
  return {
    pathOf,
    remove: removeScratch,
    async add(content) {
      await using untilWritten = new AsyncDisposableStack();
      const folder = untilWritten.use(await createScratch(env)).path;
      await writeFile(pathOf(folder), content);
      untilWritten.move();
      return folder;
    },
  };
}
