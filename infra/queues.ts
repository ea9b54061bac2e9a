import { type Kind, kinds } from "@mediabus/core/kind";
import type { Bucket } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { allow, arnsOf, policyOf, type Statement } from "./policy.ts";
import type { Scope } from "./scope.ts";
import { overlay } from "./transform.ts";

const longestRetentionSeconds = 14 * 86_400;
const deliveriesBeforeDeadLetter = 5;

export interface Queues {
  deadLetters: sst.aws.Queue;
  uploads: sst.aws.Queue;
  downloads: sst.aws.Queue;
  jobQueues: Record<Kind, sst.aws.Queue>;
  /** Only with the option `webhooks`. Its function gives a delivery up by itself, so it has no dead letters. */
  webhookQueue?: sst.aws.Queue;
}

export function defineQueues(scope: Scope, inbox: Bucket): Queues {
  const deadLetters = defineQueue(scope, "DeadLetters", timeoutSeconds.deadLetter);
  const uploads = defineQueue(scope, "Uploads", timeoutSeconds.ingest, deadLetters);
  const downloads = defineQueue(scope, "Downloads", timeoutSeconds.download, deadLetters);
  const jobQueues = Object.fromEntries(
    kinds.map((kind) => [kind, defineQueue(scope, kind, timeoutSeconds.worker, deadLetters)]),
  ) as Queues["jobQueues"];

  // SST's `bucket.notify` would let every bucket in the world send to the queue.
  const fromInbox = admit(scope, "Uploads", uploads, { service: "s3", sourceArn: inbox.arn });
  new aws.s3.BucketNotification(
    scope.id("InboxNotification"),
    {
      bucket: inbox.name,
      queues: ["uploads", "messages"].map((folder) => ({
        id: folder,
        queueArn: uploads.arn,
        events: ["s3:ObjectCreated:*"],
        filterPrefix: `${folder}/`,
      })),
    },
    scope.child({ dependsOn: fromInbox }),
  );
  const webhookQueue = scope.options.webhooks ? defineQueue(scope, "Deliveries", timeoutSeconds.webhook) : undefined;
  return { deadLetters, uploads, downloads, jobQueues, webhookQueue };
}

export function defineQueue(
  scope: Scope,
  name: string,
  consumerTimeoutSeconds: number,
  deadLetterQueue?: sst.aws.Queue,
): sst.aws.Queue {
  const settings = { messageRetentionSeconds: longestRetentionSeconds, sqsManagedSseEnabled: true };
  return new sst.aws.Queue(
    scope.id(name),
    {
      // Not the usual six timeouts: a job whose worker was throttled would wait past its message's deadline.
      visibilityTimeout: `${consumerTimeoutSeconds + 60} seconds`,
      dlq: deadLetterQueue && { queue: deadLetterQueue.arn, retry: deliveriesBeforeDeadLetter },
      transform: { queue: overlay(settings, scope.options.transform.queue) },
    },
    scope.child(),
  );
}

/** Gives a queue the policy that lets one bucket or one rule send to it. */
export function admit(
  scope: Scope,
  name: string,
  queue: sst.aws.Queue,
  { service, sourceArn }: { service: "s3" | "events"; sourceArn: $util.Input<string> },
): aws.sqs.QueuePolicy {
  // A bucket's ARN names no account, and its name could pass to another.
  const inAccount = service === "s3" && { StringEquals: { "aws:SourceAccount": scope.accountId } };
  const policy = policyOf([
    {
      ...sendTo(queue),
      Principal: { Service: `${service}.amazonaws.com` },
      Condition: { ArnEquals: { "aws:SourceArn": sourceArn }, ...inAccount },
    },
  ]);
  return new aws.sqs.QueuePolicy(scope.id(`${name}Policy`), { queueUrl: queue.url, policy }, scope.child());
}

export function sendTo(...queues: sst.aws.Queue[]): Statement {
  return allow(["sqs:SendMessage"], arnsOf(queues));
}
