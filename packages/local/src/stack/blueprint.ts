import type { CreateTableCommandInput } from "@aws-sdk/client-dynamodb";
import type { CreateEventBusRequest, PutRuleRequest, PutTargetsRequest } from "@aws-sdk/client-eventbridge";
import type { CreateEventSourceMappingRequest } from "@aws-sdk/client-lambda";
import type * as S3 from "@aws-sdk/client-s3";
import type { CreateStateMachineInput } from "@aws-sdk/client-sfn";
import type { CreateQueueRequest } from "@aws-sdk/client-sqs";
import type { PutParameterRequest } from "@aws-sdk/client-ssm";
import type { KeyUse } from "@mediabus/core/chain/key-names";
import generated from "./blueprint.generated.json" with { type: "json" };

export interface FunctionBlueprint {
  name: string;
  /** The handler's folder, from the package's root. */
  bundle: string;
  keyUses: KeyUse[];
  role: string;
  timeout: number;
  memorySize: number;
}

/** The stack that sst.config.ts declares, as the requests that create it. */
export interface Blueprint {
  settings: Record<string, string>;
  buckets: S3.CreateBucketRequest[];
  versioning: S3.PutBucketVersioningRequest[];
  cors: S3.PutBucketCorsRequest[];
  notifications: S3.PutBucketNotificationConfigurationRequest[];
  queues: CreateQueueRequest[];
  tables: CreateTableCommandInput[];
  buses: CreateEventBusRequest[];
  parameters: PutParameterRequest[];
  functions: FunctionBlueprint[];
  functionUrls: { FunctionName: string }[];
  stateMachines: CreateStateMachineInput[];
  mappings: CreateEventSourceMappingRequest[];
  rules: PutRuleRequest[];
  targets: PutTargetsRequest[];
}

/** After a change to infra/, `npm run generate:stack` writes the file again. */
export const blueprint = generated as Blueprint;
