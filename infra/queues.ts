import { type Kind, kinds } from "@mediabus/core/kind";
import { inbox } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { allow, policyOf, type Statement } from "./policy.ts";
import { accountId, logicalName } from "./stage.ts";

const longestRetentionSeconds = 14 * 86_400;
const deliveriesBeforeDeadLetter = 5;

export const deadLetters = defineQueue("DeadLetters", timeoutSeconds.deadLetter);
export const uploads = defineQueue("Uploads", timeoutSeconds.ingest, deadLetters);
export const downloads = defineQueue("Downloads", timeoutSeconds.download, deadLetters);
export const jobQueues = Object.fromEntries(
  kinds.map((kind) => [kind, defineQueue(logicalName(kind), timeoutSeconds.worker, deadLetters)]),
) as Record<Kind, sst.aws.Queue>;

// SST's `bucket.notify` would let every bucket in the world send to the queue.
const fromInbox = new aws.sqs.QueuePolicy("UploadsPolicy", {
  queueUrl: uploads.url,
  policy: policyOf([
    {
      ...sendTo(uploads),
      Principal: { Service: "s3.amazonaws.com" },
      Condition: { ArnEquals: { "aws:SourceArn": inbox.arn }, StringEquals: { "aws:SourceAccount": accountId } },
    },
  ]),
});

new aws.s3.BucketNotification(
  "InboxNotification",
  {
    bucket: inbox.name,
    queues: ["uploads", "messages"].map((folder) => ({
      id: folder,
      queueArn: uploads.arn,
      events: ["s3:ObjectCreated:*"],
      filterPrefix: `${folder}/`,
    })),
  },
  { dependsOn: fromInbox },
);

function defineQueue(name: string, consumerTimeoutSeconds: number, deadLetterQueue?: sst.aws.Queue): sst.aws.Queue {
  return new sst.aws.Queue(name, {
    // Not the usual six timeouts: a job whose worker was throttled would wait past its message's deadline.
    visibilityTimeout: `${consumerTimeoutSeconds + 60} seconds`,
    dlq: deadLetterQueue && { queue: deadLetterQueue.arn, retry: deliveriesBeforeDeadLetter },
    transform: { queue: { messageRetentionSeconds: longestRetentionSeconds, sqsManagedSseEnabled: true } },
  });
}

export function sendTo(...queues: sst.aws.Queue[]): Statement {
  return allow(
    ["sqs:SendMessage"],
    queues.map(({ arn }) => arn),
  );
}
