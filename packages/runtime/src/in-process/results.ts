import { existsSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { ResultStore } from "@mediabus/core/storage/results";
import { cachePath } from "@mediabus/toolchain/cache";

const dayMs = 86_400_000;
const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

/**
 * Everything goes to the scratch folder, and is gone with it. Only subtitles, which a result names by their files, go to
 * the user's cache, for that user alone, in a folder a day. The days that are past retention are dropped.
 */
export async function diskResults(scratch: string, retentionDays: number): Promise<ResultStore> {
  const days = cachePath("results");
  const today = dayOf(Date.now());
  const oldestKept = dayOf(Date.now() - (retentionDays + 1) * dayMs);
  for (const day of existsSync(days) ? await readdir(days) : []) {
    if (day < oldestKept) await rm(join(days, day), { recursive: true, force: true });
  }

  const pathOf = (key: string): string =>
    /\.(srt|vtt)$/.test(key) ? join(days, today, key.slice("results/".length)) : join(scratch, key);
  const placeFor = async (key: string): Promise<string> => {
    await mkdir(dirname(pathOf(key)), { recursive: true, mode: 0o700 });
    return pathOf(key);
  };
  return {
    uriOf: (key) => pathToFileURL(pathOf(key)).href,
    put: async (key, content) => writeFile(await placeFor(key), content, { mode: 0o600 }),
    putFile: async (key, file) => copyFile(file.path, await placeFor(key)),
    getText: async (key) => (existsSync(pathOf(key)) ? readFile(pathOf(key), "utf8") : undefined),
  };
}
