import type { Kind } from "@mediabus/core/kind";
import type { Transform } from "./transform.ts";

/** As SST writes it, or a number of megabytes. */
type Memory = `${number} MB` | `${number} GB` | number;

interface WorkerArgs {
  /** How many may run at once, from 2 to 1,000. */
  concurrency?: number;
  memory?: Memory;
}

export interface MediabusArgs {
  /** The config file, from the app's root. By default `mediabus.config.json5`, if there is one. */
  config?: string;
  /** Serves the HTTP API and its page on a public function URL, `outputs.httpUrl`. Pages at `origins` may call it. */
  http?: boolean | { origins?: string[] };
  /** Posts each tenant's events to the webhooks that it has made. */
  webhooks?: boolean;
  /** Puts the functions that call models into these subnets, which need a way out to AWS's own services. */
  vpc?: { privateSubnets: $util.Input<$util.Input<string>[]>; securityGroups: $util.Input<$util.Input<string>[]> };
  /** No function gets more, and the keyless models are chosen to fit. At least 512 MB. */
  maxMemory?: Memory;
  /** The size of each kind's worker, and of the other functions that queues feed. A number alone is a concurrency. */
  workers?: number | Partial<Record<Kind | "ingest" | "download" | "webhook", number | WorkerArgs>>;
  /** The ARN of your own KMS key, for the buckets, the tables and the vendors' keys. */
  kmsKey?: $util.Input<string>;
  /** More lines for the worker image's Dockerfile, to install your own command-line tools. */
  imageSetup?: string | string[];
  /** Changes every resource of a type before it is made. A function is also given the resource's name. */
  transform?: {
    bucket?: Transform<aws.s3.BucketArgs>;
    bus?: Transform<aws.cloudwatch.EventBusArgs>;
    function?: Transform<aws.lambda.FunctionArgs>;
    image?: NonNullable<sst.aws.ServiceArgs["transform"]>["image"];
    logGroup?: Transform<aws.cloudwatch.LogGroupArgs>;
    queue?: Transform<aws.sqs.QueueArgs>;
    role?: Transform<aws.iam.RoleArgs>;
    stateMachine?: Transform<aws.sfn.StateMachineArgs>;
    table?: Transform<aws.dynamodb.TableArgs>;
  };
  /**
   * For an app that is mediabus and nothing else: names leave out the component's, and the stage alone finds it.
   * Changing this on a deployed stage replaces everything.
   */
  standalone?: boolean;
}
