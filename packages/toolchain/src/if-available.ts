import { statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { cachePath } from "./cache.js";
import type { Progress } from "./progress.js";

const pauseMs = 60 * 60 * 1000;

/** Installs a model that the engine can do without. A failure is told and noted, so that later starts do not wait for it. */
export async function ifAvailable(name: string, install: () => Promise<unknown>, progress: Progress): Promise<void> {
  const note = cachePath(`${name}.unavailable`);
  if (Date.now() - (statSync(note, { throwIfNoEntry: false })?.mtimeMs ?? 0) < pauseMs) return;
  try {
    await install();
  } catch (error) {
    const { message } = error as Error;
    progress(`${message}\nGoing on without it. It is tried again in an hour, or once you delete ${note}.`);
    // A cache that cannot be written to only means asking again.
    await writeFile(note, message).catch(() => {});
  }
}
