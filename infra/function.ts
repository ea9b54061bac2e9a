import { join } from "node:path";
import type { KeyUse } from "@mediabus/core/chain/key-names";
import { packageRoot } from "./deployment.ts";
import { allow, defineRole, type Statement, useKmsKey } from "./policy.ts";
import { settingsOf } from "./settings.ts";
import type { Stack } from "./stack.ts";
import { transformed } from "./transform.ts";

const logRetentionDays = 30;

type Code = Partial<aws.lambda.FunctionArgs>;

interface FunctionSpec {
  description: string;
  /** Runs the worker image, and not the handler of the function's own name. */
  isWorker?: boolean;
  timeoutSeconds: number;
  memoryMb?: number;
  scratchMb?: number;
  /** Whose keys it is told the names of. Reading them takes a grant. */
  keyUses?: readonly KeyUse[];
  /** Variables that only this function has. */
  settings?: Record<string, string>;
  /** For a function that calls models, which may be on the user's own network. */
  joinsVpc?: boolean;
  /** For a function that sends to a queue which can lead back to it. Lambda would cut that chain at 16. */
  requeues?: boolean;
  grants: (Statement | Statement[])[];
}

export interface Lambda {
  /** Known once nothing more is being set on the function. Lambda refuses a second change while one is under way. */
  name: $util.Output<string>;
  arn: $util.Output<string>;
}

/** A function with its own role and log group. SST's component takes no image, and its links grant `s3:*` and the like. */
export function defineFunction(stack: Stack, name: string, spec: FunctionSpec): Lambda {
  const { description, timeoutSeconds, memoryMb = 512, scratchMb = 512, keyUses = [] } = spec;
  const { maxMemory, transform } = stack.options;
  const vpc = spec.joinsVpc ? stack.options.vpc : undefined;
  const id = stack.id(name);
  const logArgs = { name: `/aws/lambda/${stack.physicalName(name)}`, retentionInDays: logRetentionDays };
  const logs = new aws.cloudwatch.LogGroup(...transformed(transform.logGroup, `${id}Logs`, logArgs, stack.child()));
  const grants = [
    allow(["logs:CreateLogStream", "logs:PutLogEvents"], [$interpolate`${logs.arn}:*`]),
    ...spec.grants.flat(),
    ...useKmsKey(stack, ["s3", "dynamodb", "ssm"]),
    ...(vpc ? joinVpc(stack, name) : []),
  ];

  const args: aws.lambda.FunctionArgs = {
    ...(spec.isWorker ? imageOf(stack) : zipOf(stack, name)),
    name: stack.physicalName(name),
    description,
    role: defineRole(stack, name, { Principal: { Service: "lambda.amazonaws.com" } }, grants),
    timeout: timeoutSeconds,
    memorySize: Math.min(memoryMb, maxMemory),
    ephemeralStorage: { size: scratchMb },
    vpcConfig: vpc && { subnetIds: vpc.privateSubnets, securityGroupIds: vpc.securityGroups },
    environment: {
      variables: { ...settingsOf(stack), MEDIABUS_KEY_NAMES: stack.keys.namesFor(keyUses).join(","), ...spec.settings },
    },
    // The local stack reads this tag, to give the function the same keys.
    tags: keyUses.length > 0 ? { "mediabus:keys": keyUses.join(" ") } : undefined,
  };
  // The image takes minutes and may fail. Meanwhile, no new function should be handing work to an old worker.
  const afterImage = stack.child({ dependsOn: stack.image.resource });
  const lambda = new aws.lambda.Function(...transformed(transform.function, id, args, afterImage));
  if (!spec.requeues) return lambda;

  const allowed = { functionName: lambda.name, recursiveLoop: "Allow" };
  const recursion = new aws.lambda.FunctionRecursionConfig(`${id}Recursion`, allowed, stack.child());
  return { name: recursion.functionName, arn: lambda.arn };
}

interface ConsumerSpec extends FunctionSpec {
  queue: sst.aws.Queue;
  batchSize: number;
  concurrency: number;
}

/** A function that a queue feeds. */
export function defineConsumer(stack: Stack, name: string, spec: ConsumerSpec): Lambda {
  const { queue, batchSize, concurrency } = spec;
  const consume = allow(
    ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes", "sqs:ChangeMessageVisibility"],
    [queue.arn],
  );
  const lambda = defineFunction(stack, name, { ...spec, requeues: true, grants: [consume, ...spec.grants] });
  new aws.lambda.EventSourceMapping(
    `${stack.id(name)}Source`,
    {
      eventSourceArn: queue.arn,
      functionName: lambda.name,
      batchSize,
      functionResponseTypes: ["ReportBatchItemFailures"],
      scalingConfig: { maximumConcurrency: concurrency },
    },
    stack.child(),
  );
  return lambda;
}

/** The very bundle that the local stack and the tests run, with the config beside it. */
function zipOf({ config }: Stack, handler: string): Code {
  return {
    runtime: "nodejs24.x",
    architectures: ["arm64"],
    handler: "index.handler",
    code: new $util.asset.AssetArchive({
      ".": new $util.asset.FileArchive(join(packageRoot(), "dist/handlers", handler)),
      "config.json": new $util.asset.StringAsset(JSON.stringify(config)),
    }),
  };
}

function imageOf({ image }: Stack): Code {
  return { packageType: "Image", architectures: ["x86_64"], imageUri: image.uri };
}

/** Lambda makes the function's network interfaces with its role. The function's own code is denied the same. */
function joinVpc(stack: Stack, name: string): Statement[] {
  const actions = [
    "ec2:CreateNetworkInterface",
    "ec2:DescribeNetworkInterfaces",
    "ec2:DescribeSubnets",
    "ec2:DeleteNetworkInterface",
    "ec2:AssignPrivateIpAddresses",
    "ec2:UnassignPrivateIpAddresses",
  ];
  const manage = allow(actions, ["*"]);
  const itself = stack.arnOf("lambda", `function:${stack.physicalName(name)}`);
  return [manage, { ...manage, Effect: "Deny", Condition: { ArnEquals: { "lambda:SourceFunctionArn": itself } } }];
}
