import { rmSync } from "node:fs";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** The host's name is in it because a process id means nothing to another machine that shares the folder. */
const prefix = `mediabus-scratch-${hostname()}-`;
const sweeps = new Map<string, Promise<void>>();
const inUse = new Set<string>();
const thoroughly = { recursive: true, force: true, maxRetries: 3 };

process.once("exit", () => {
  for (const path of inUse) rmSync(path, thoroughly);
});

/** A private folder that disposal or an exit removes. If this process is killed first, the next one to need a folder does. */
export async function createScratch(env: NodeJS.ProcessEnv): Promise<{ path: string } & AsyncDisposable> {
  const parent = resolve(env.TMPDIR || tmpdir());
  if (!sweeps.has(parent)) sweeps.set(parent, sweep(parent));
  await sweeps.get(parent);
  const path = await mkdtemp(join(parent, `${prefix}${process.pid}-`));
  inUse.add(path);
  return { path, [Symbol.asyncDispose]: () => removeScratch(path) };
}

export async function removeScratch(path: string): Promise<void> {
  await rm(path, thoroughly);
  inUse.delete(path);
}

async function sweep(parent: string): Promise<void> {
  const abandoned = (await readdir(parent)).filter(
    (name) => name.startsWith(prefix) && hasEnded(Number.parseInt(name.slice(prefix.length), 10)),
  );
  // Another user's folder is not ours to remove.
  await Promise.allSettled(abandoned.map((name) => removeScratch(join(parent, name))));
}

function hasEnded(pid: number): boolean {
  // This process has made no folder yet. After a crash, Lambda keeps /tmp and may give out the same id.
  if (pid === process.pid) return true;
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
