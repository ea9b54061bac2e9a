import type { KeyUse } from "@mediabus/core/chain/key-names";
import { type Code, zipOf } from "./code.ts";
import { setKeyNames } from "./keys.ts";
import { allow, defineRole, type Statement } from "./policy.ts";
import { settings } from "./settings.ts";
import { logicalName, physicalName } from "./stage.ts";

const logRetentionDays = 30;

interface FunctionSpec {
  description: string;
  /** By default, the handler of the function's own name. */
  code?: Code;
  timeoutSeconds: number;
  memoryMb?: number;
  scratchMb?: number;
  /** Whose keys it is told the names of. Reading them takes a grant. */
  keyUses?: readonly KeyUse[];
  /** For a function that sends to a queue which can lead back to it. Lambda would cut that chain at 16. */
  requeues?: boolean;
  grants: (Statement | Statement[])[];
}

/** A function with its own role and log group. SST's component takes no image, and its links grant `s3:*` and the like. */
export function defineFunction(name: string, spec: FunctionSpec): aws.lambda.Function {
  const { description, code = zipOf(name), timeoutSeconds, memoryMb = 512, scratchMb = 512, keyUses = [] } = spec;
  const id = logicalName(name);
  const logs = new aws.cloudwatch.LogGroup(`${id}Logs`, {
    name: `/aws/lambda/${physicalName(name)}`,
    retentionInDays: logRetentionDays,
  });
  const writeLogs = allow(["logs:CreateLogStream", "logs:PutLogEvents"], [$interpolate`${logs.arn}:*`]);

  const lambda = new aws.lambda.Function(id, {
    ...code,
    name: physicalName(name),
    description,
    role: defineRole(name, { Principal: { Service: "lambda.amazonaws.com" } }, [writeLogs, ...spec.grants.flat()]),
    timeout: timeoutSeconds,
    memorySize: memoryMb,
    ephemeralStorage: { size: scratchMb },
    environment: { variables: { ...settings, MEDIABUS_KEY_NAMES: setKeyNames(keyUses).join(",") } },
    // The local stack reads this tag, to give the function the same keys.
    tags: keyUses.length > 0 ? { "mediabus:keys": keyUses.join(" ") } : undefined,
  });
  if (spec.requeues) {
    new aws.lambda.FunctionRecursionConfig(`${id}Recursion`, { functionName: lambda.name, recursiveLoop: "Allow" });
  }
  return lambda;
}

/** A function that a queue feeds. */
export function defineConsumer(
  name: string,
  { queue, batchSize, concurrency }: { queue: sst.aws.Queue; batchSize: number; concurrency: number },
  spec: FunctionSpec,
): void {
  const consume = allow(
    ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ChangeMessageVisibility"],
    [queue.arn],
  );
  const lambda = defineFunction(name, { ...spec, requeues: true, grants: [consume, ...spec.grants] });
  new aws.lambda.EventSourceMapping(`${logicalName(name)}Source`, {
    eventSourceArn: queue.arn,
    functionName: lambda.name,
    batchSize,
    functionResponseTypes: ["ReportBatchItemFailures"],
    scalingConfig: { maximumConcurrency: concurrency },
  });
}
