import { randomUUID } from "node:crypto";
import type { Entry } from "@mediabus/core/chain/entry";
import { resolveChain } from "@mediabus/core/chain/resolve";
import type { MediaReader } from "@mediabus/core/job/reader";
import type { WorkerServices } from "@mediabus/core/job/services";
import type { Kind } from "@mediabus/core/kind";
import type { Tools } from "@mediabus/core/tools";
import { createMediaReader } from "../media-reader.ts";
import { FairQueue } from "./fair-queue.ts";
import type { Setting } from "./setting.ts";

/** One job reads while the next is decoded. More would only stand between the engine and a note that has just come. */
const localJobsAtOnce = 2;
const vendorJobsAtOnce = 8;

export interface ToolSource {
  /** Where the tools are, or will be. */
  paths: Tools;
  /** Installs whatever this kind may call for. */
  install(kind: Kind): Promise<void>;
}

export interface Readers {
  reader: MediaReader;
  /** For one job, which never waits for a turn that it holds. */
  turnTaker(group?: string): WorkerServices["takeTurn"];
  /** The entry that would read a file of this kind, if all goes well. */
  firstEntry(kind: Kind): Entry | undefined;
  jobsAtOnce(kind: Kind): number;
}

/** How many jobs share one machine's cores and tools. */
export async function openReaders({ config, env, telemetry }: Setting, tools: ToolSource): Promise<Readers> {
  const { open, ...plain } = createMediaReader({
    tools: tools.paths,
    keys: async () => env,
    env,
    warn: telemetry.warn,
  });
  const environment = await plain.environment();
  const installs: Partial<Record<Kind, Promise<void>>> = {};
  const reader: MediaReader = {
    environment: async () => environment,
    async open(file, kind, options) {
      installs[kind] ??= tools.install(kind).catch((error) => {
        // A vendor may read the file all the same, and an engine says what it lacks. The next file tries again.
        delete installs[kind];
        telemetry.warn(error.message);
      });
      await installs[kind];
      return open(file, kind, options);
    },
  };
  const firstEntry: Readers["firstEntry"] = (kind) =>
    resolveChain(config, kind, environment).find(({ unusable }) => !unusable);
  const turns = new Map<string, FairQueue>();
  return {
    reader,
    firstEntry,
    jobsAtOnce: (kind) => (firstEntry(kind)?.type === "provider" ? vendorJobsAtOnce : localJobsAtOnce),
    turnTaker(group = "") {
      const held = new Set<string>();
      return async ({ type, label }) => {
        if (type === "provider" || held.has(label)) return undefined;
        const turn = turns.get(label) ?? new FairQueue(1);
        turns.set(label, turn);
        const release = await new Promise<() => void>((taken) =>
          turn.add(group, randomUUID(), () => new Promise(taken)),
        );
        held.add(label);
        return {
          [Symbol.dispose]() {
            held.delete(label);
            release();
          },
        };
      };
    },
  };
}
