import { type Buckets, defineBuckets } from "./buckets.ts";
import { type Deployment, readDeployment } from "./deployment.ts";
import { type Fleet, fleetOf } from "./fleet.ts";
import { defineImage, type WorkerImage } from "./image.ts";
import { defineKeys, type Keys } from "./keys.ts";
import { type Fit, fitModels } from "./model-fit.ts";
import { defineQueues, type Queues } from "./queues.ts";
import type { Scope } from "./scope.ts";
import { defineTables, type Tables } from "./tables.ts";

/** All that the functions stand on. */
export interface Stack extends Scope, Deployment, Fit, Buckets, Queues, Tables {
  fleet: Fleet;
  bus: sst.aws.Bus;
  keys: Keys;
  image: WorkerImage;
  /** Known ahead of the machine, which itself waits for its step function. */
  machineArn: $util.Output<string>;
}

export function defineStack(scope: Scope): Stack {
  const fleet = fleetOf(scope.options);
  const asWritten = readDeployment(scope.options.config);
  const fit = fitModels(asWritten.config, fleet);
  const deployment = { ...asWritten, ...fit, warnings: [...asWritten.warnings, ...fit.warnings] };
  for (const warning of deployment.warnings) console.warn(warning);
  const buckets = defineBuckets(scope, deployment.config);
  return {
    ...scope,
    ...deployment,
    ...buckets,
    ...defineQueues(scope, buckets.inbox),
    ...defineTables(scope),
    fleet,
    bus: new sst.aws.Bus(scope.id("Events"), { transform: { bus: scope.options.transform.bus } }, scope.child()),
    keys: defineKeys(scope, deployment.keyNames),
    image: defineImage(scope, deployment),
    machineArn: scope.arnOf("states", `stateMachine:${scope.physicalName("music")}`),
  };
}
