import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CreateTableCommand } from "@aws-sdk/client-dynamodb";
import { CreateEventBusCommand, PutRuleCommand, PutTargetsCommand } from "@aws-sdk/client-eventbridge";
import {
  CreateEventSourceMappingCommand,
  CreateFunctionCommand,
  PutFunctionConcurrencyCommand,
} from "@aws-sdk/client-lambda";
import {
  CreateBucketCommand,
  PutBucketCorsCommand,
  PutBucketNotificationConfigurationCommand,
  PutBucketVersioningCommand,
} from "@aws-sdk/client-s3";
import { CreateStateMachineCommand } from "@aws-sdk/client-sfn";
import { CreateQueueCommand } from "@aws-sdk/client-sqs";
import { PutParameterCommand } from "@aws-sdk/client-ssm";
import type { Config } from "@mediabus/core/config";
import { packagePath } from "@mediabus/toolchain/package-path";
import { strToU8, zipSync } from "fflate";
import type { Blueprint, FunctionBlueprint } from "./blueprint.ts";
import type { Clients } from "./clients.ts";

interface PlannedFunction extends FunctionBlueprint {
  environment: Record<string, string>;
  reservedConcurrency?: number;
}

/** The blueprint, fitted to one emulator, one config and one user's keys. */
export interface Plan extends Omit<Blueprint, "settings"> {
  functions: PlannedFunction[];
  config: Config;
}

/** Creates everything, each kind after those that it names. */
export async function provision(plan: Plan, clients: Clients): Promise<void> {
  const { dynamodb, eventBridge, lambda, s3, sfn, sqs, ssm } = clients;
  const deadLetterQueuesFirst = plan.queues.toSorted((queue) => (queue.Attributes?.RedrivePolicy ? 1 : -1));
  for (const queue of deadLetterQueuesFirst) await sqs.send(new CreateQueueCommand(queue));
  for (const bucket of plan.buckets) await s3.send(new CreateBucketCommand(bucket));
  for (const versioning of plan.versioning) await s3.send(new PutBucketVersioningCommand(versioning));
  for (const cors of plan.cors) await s3.send(new PutBucketCorsCommand(cors));
  for (const rules of plan.notifications) await s3.send(new PutBucketNotificationConfigurationCommand(rules));
  for (const bus of plan.buses) await eventBridge.send(new CreateEventBusCommand(bus));
  for (const parameter of plan.parameters) await ssm.send(new PutParameterCommand(parameter));
  await Promise.all(plan.functions.map((planned) => createFunction(planned, plan.config, clients)));
  for (const machine of plan.stateMachines) await sfn.send(new CreateStateMachineCommand(machine));
  for (const rule of plan.rules) await eventBridge.send(new PutRuleCommand(rule));
  for (const targets of plan.targets) await eventBridge.send(new PutTargetsCommand(targets));

  // A stream's ARN holds the time of its creation, for which the blueprint has `latest`.
  const streamArns = new Map<string | undefined, string | undefined>();
  for (const table of plan.tables) {
    const { TableDescription } = await dynamodb.send(new CreateTableCommand(table));
    streamArns.set(`${TableDescription?.TableArn}/stream/latest`, TableDescription?.LatestStreamArn);
  }
  for (const mapping of plan.mappings) {
    const EventSourceArn = streamArns.get(mapping.EventSourceArn) ?? mapping.EventSourceArn;
    await lambda.send(new CreateEventSourceMappingCommand({ ...mapping, EventSourceArn }));
  }
}

async function createFunction(planned: PlannedFunction, config: Config, { lambda }: Clients): Promise<void> {
  const { name: FunctionName, reservedConcurrency: ReservedConcurrentExecutions } = planned;
  await lambda.send(
    new CreateFunctionCommand({
      FunctionName,
      Runtime: "nodejs24.x",
      Handler: "index.handler",
      Code: { ZipFile: zipOf(packagePath(planned.bundle), config) },
      Role: planned.role,
      Timeout: planned.timeout,
      MemorySize: planned.memorySize,
      Environment: { Variables: planned.environment },
    }),
  );
  if (ReservedConcurrentExecutions === undefined) return;
  await lambda.send(new PutFunctionConcurrencyCommand({ FunctionName, ReservedConcurrentExecutions }));
}

function zipOf(folder: string, config: Config): Uint8Array {
  const files = Object.fromEntries(readdirSync(folder).map((file) => [file, readFileSync(join(folder, file))]));
  // Uncompressed, since it travels only over loopback.
  return zipSync({ ...files, "config.json": strToU8(JSON.stringify(config)) }, { level: 0 });
}
