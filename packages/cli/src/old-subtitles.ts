import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cachePath } from "@mediabus/toolchain/cache";

/** Earlier releases left users' subtitles in the cache, in a folder for each day. */
export function removeOldSubtitles(): void {
  const folder = cachePath("results");
  if (!existsSync(folder)) return;
  try {
    for (const name of readdirSync(folder)) {
      if (/^\d{4}-\d\d-\d\d$/.test(name)) rmSync(join(folder, name), { recursive: true, force: true });
    }
    rmdirSync(folder);
  } catch {
    // The cache may be read-only, or a folder of the user's with results of their own.
  }
}
