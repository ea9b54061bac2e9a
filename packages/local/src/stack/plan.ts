import type { Catalog } from "@mediabus/core/catalog";
import { keyNamesFor } from "@mediabus/core/chain/key-names";
import type { Config } from "@mediabus/core/config";
import type { Keys } from "@mediabus/core/keys";
import { blueprint, type FunctionBlueprint } from "./blueprint.ts";
import type { Plan } from "./provision.ts";

const queueOrigin = /^https:\/\/sqs\.[^/]+/;
/** A worker starts as many threads as Lambda would give its memory, at most one a core. */
const largestLambda = { memoryMb: 10_240, cores: 6 };

/** Of `keys`, only those that the config could use are taken, so it may be a whole environment. */
export function planFor(endpoint: string, config: Config, keys: Keys, catalog: Catalog): Plan {
  const settings = Object.fromEntries(
    Object.entries(blueprint.settings).map(([name, value]) => [name, value.replace(queueOrigin, endpoint)]),
  );
  const keyNamesOf = (...functions: FunctionBlueprint[]): string[] => {
    const names = functions.flatMap(({ keyUses }) => keyUses).flatMap((use) => keyNamesFor(config, use, catalog));
    return [...new Set(names)].filter((name) => keys[name]);
  };
  const keyParameters = keyNamesOf(...blueprint.functions).map((name) => ({
    Name: settings.MEDIABUS_KEY_PREFIX + name,
    Type: "SecureString" as const,
    Value: keys[name],
  }));
  return {
    ...structuredClone(blueprint),
    config,
    parameters: [...blueprint.parameters, ...keyParameters],
    functions: blueprint.functions.map((planned) => ({
      ...planned,
      environment: { ...settings, MEDIABUS_KEY_NAMES: keyNamesOf(planned).join(",") },
    })),
  };
}

/** Gives the speech engine as many threads as it can use, and no more at once than there are cores, which would slow all. */
export function shareCores(plan: Plan, cores: number): void {
  for (const planned of plan.functions)
    if (planned.name.endsWith("-worker")) planned.memorySize = largestLambda.memoryMb;
  const transcriptions = Math.floor(cores / largestLambda.cores);
  limitConcurrency(plan, "video-worker", 1);
  limitConcurrency(plan, "document-worker", Math.max(1, transcriptions));
  limitConcurrency(plan, "audio-worker", Math.max(1, transcriptions - 1));
}

/** Lets a worker take this many jobs at once. */
export function limitConcurrency(plan: Plan, worker: string, jobs: number): void {
  const mapping = plan.mappings.find(({ FunctionName }) => FunctionName?.endsWith(worker));
  const planned = plan.functions.find(({ name }) => name.endsWith(worker));
  if (!mapping || !planned) throw new Error(`The stack has no queue that feeds ${worker}.`);
  // A mapping's maximum cannot be below 2, but the emulator also keeps within the reserved concurrency.
  mapping.ScalingConfig = { MaximumConcurrency: Math.max(jobs, 2) };
  planned.reservedConcurrency = jobs === 1 ? 1 : undefined;
}
