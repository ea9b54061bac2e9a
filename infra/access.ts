import { subscriberPrefixOf } from "@mediabus/core/ids";
import { objectsIn, readObjects } from "./buckets.ts";
import type { Lambda } from "./function.ts";
import { allow, type Statement, useKmsKey } from "./policy.ts";
import type { Stack } from "./stack.ts";

const ownRule = ["events:PutRule", "events:DeleteRule", "events:PutTargets", "events:RemoveTargets"];
const ownQueue = [
  "CreateQueue",
  "DeleteQueue",
  "GetQueueUrl",
  "GetQueueAttributes",
  "SetQueueAttributes",
  "ReceiveMessage",
  "DeleteMessage",
].map((action) => `sqs:${action}`);

/** What the user's own services may do: those given one of the two policies, and those that are linked. */
export function accessTo(
  stack: Stack,
  api: Lambda,
  coordinates: aws.ssm.Parameter,
): Record<"uploader" | "subscriber" | "client", Statement[]> {
  const { inbox, results, bus, arnOf } = stack;
  const read = [
    allow(["ssm:GetParameter"], [coordinates.arn]),
    ...readObjects(results, "results", "tracks"),
    ...useKmsKey(stack, ["s3"]),
  ];
  const send = [
    allow(
      ["s3:PutObject", "s3:AbortMultipartUpload"],
      objectsIn(inbox, ["uploads", "attachments", "messages", "urls"]),
    ),
    allow(["lambda:InvokeFunction"], [api.arn]),
  ];
  // The client's `subscribe()` gives its queue and its rule one name, and holds an event while it is being handled.
  const subscriptions = bus.name.apply((name) => `${subscriberPrefixOf(name)}*`);
  const keepQueues = allow([...ownQueue, "sqs:ChangeMessageVisibility"], [arnOf("sqs", subscriptions)]);
  return {
    uploader: [...read, ...send],
    subscriber: [
      ...read,
      allow([...ownRule, "events:DescribeRule"], [arnOf("events", $interpolate`rule/${bus.name}/*`)]),
      // The queue that `mediabus watch` makes for itself.
      allow(ownQueue, [arnOf("sqs", "mediabus-watch-*")]),
      keepQueues,
    ],
    client: [
      ...read,
      ...send,
      allow(ownRule, [arnOf("events", $interpolate`rule/${bus.name}/${subscriptions}`)]),
      keepQueues,
    ],
  };
}
