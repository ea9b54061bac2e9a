import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { EventBridgeClient } from "@aws-sdk/client-eventbridge";
import { LambdaClient } from "@aws-sdk/client-lambda";
import { S3Client } from "@aws-sdk/client-s3";
import { SFNClient } from "@aws-sdk/client-sfn";
import { SQSClient } from "@aws-sdk/client-sqs";
import { SSMClient } from "@aws-sdk/client-ssm";
import { credentials, region } from "./emulator.ts";

export interface Clients {
  dynamodb: DynamoDBClient;
  eventBridge: EventBridgeClient;
  lambda: LambdaClient;
  s3: S3Client;
  sfn: SFNClient;
  sqs: SQSClient;
  ssm: SSMClient;
}

/** Stock SDK clients for the emulator, whatever the user's own AWS profile says. */
export function clientsFor(endpoint: string): Clients {
  const settings = {
    endpoint,
    region,
    credentials,
    // The other modes give a connection 3 s, which a busy emulator can exceed.
    defaultsMode: "legacy",
    useFipsEndpoint: false,
    useDualstackEndpoint: false,
  } as const;
  return {
    dynamodb: new DynamoDBClient(settings),
    eventBridge: new EventBridgeClient(settings),
    lambda: new LambdaClient(settings),
    s3: new S3Client(settings),
    sfn: new SFNClient(settings),
    sqs: new SQSClient(settings),
    ssm: new SSMClient(settings),
  };
}
