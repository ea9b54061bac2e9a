import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ResultStore } from "@mediabus/core/storage/results";
import { cachePath } from "@mediabus/toolchain/cache";

const dayMs = 86_400_000;
const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
const today = dayOf(Date.now());

/** Keeps results in the user's cache, in a folder a day, and drops the days that are past retention. */
export async function diskResults(scratch: string, retentionDays: number): Promise<ResultStore> {
  const days = cachePath("results");
  await mkdir(days, { recursive: true, mode: 0o700 });
  const oldestKept = dayOf(Date.now() - (retentionDays + 1) * dayMs);
  for (const day of await readdir(days)) {
    if (day < oldestKept) await rm(join(days, day), { recursive: true, force: true });
  }

  const pathOf = (key: string): string =>
    key.startsWith("results/") ? join(days, today, key.slice("results/".length)) : join(scratch, key);
  const placeFor = async (key: string): Promise<string> => {
    await mkdir(dirname(pathOf(key)), { recursive: true });
    return pathOf(key);
  };
  return {
    uriOf: (key) => pathToFileURL(pathOf(key)).href,
    put: async (key, content) => writeFile(await placeFor(key), content),
    putFile: async (key, file) => copyFile(file.path, await placeFor(key)),
    getText: (key) => (existsSync(pathOf(key)) ? readFile(pathOf(key), "utf8") : Promise.resolve(undefined)),
  };
}
