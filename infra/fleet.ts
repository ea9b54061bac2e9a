import type { Kind } from "@mediabus/core/kind";
import type { Options } from "./check-args.ts";

interface Size {
  concurrency: number;
  memoryMb: number;
}
export type Fleet = Record<Kind | "ingest" | "download" | "webhook", Size>;

/** Most new accounts' ceiling. Lambda gives a core per 1,769 MB, so more memory makes the engines faster. */
const worker: Size = { concurrency: 2, memoryMb: 3008 };

/** A new account may run only 10 functions at once, and with these a flood of any one kind leaves two for the rest. */
const defaults: Fleet = {
  ingest: { concurrency: 2, memoryMb: 512 },
  download: { concurrency: 4, memoryMb: 512 },
  webhook: { concurrency: 4, memoryMb: 512 },
  image: worker,
  audio: worker,
  video: worker,
  document: worker,
};

export function fleetOf({ workers, maxMemory }: Options): Fleet {
  const sizes = Object.entries(defaults).map(([name, usual]) => {
    const { concurrency = usual.concurrency, memory = usual.memoryMb } = workers[name as keyof Fleet] ?? {};
    return [name, { concurrency, memoryMb: Math.min(memory, maxMemory) }];
  });
  return Object.fromEntries(sizes);
}

/** Of the functions that queues feed, from which each queue's own wait follows. */
export const timeoutSeconds = {
  ingest: 120,
  /** A download may be given 300 s. */
  download: 360,
  worker: 900,
  deadLetter: 60,
  /** A receiver is given 15 s. */
  webhook: 30,
};
