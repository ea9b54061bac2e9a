import { subscriberPrefixOf } from "@mediabus/core/ids";
import { alarmTopic } from "./alarms.ts";
import { api } from "./api.ts";
import { inbox, objectsIn, readObjects, results } from "./buckets.ts";
import { bus } from "./bus.ts";
import { dashboard } from "./dashboard.ts";
import { machine } from "./music.ts";
import { allow, policyOf } from "./policy.ts";
import { arnOf, parameterPath, region } from "./stage.ts";
import { messages, tasks } from "./tables.ts";

const coordinates = {
  inboxBucket: inbox.name,
  resultsBucket: results.name,
  busName: bus.name,
  apiFunction: api.name,
  tasksTable: tasks.name,
  messagesTable: messages.name,
  stateMachineArn: machine.arn,
  region,
};

/** How the client and `--stage NAME` find the stack. */
const parameter = new aws.ssm.Parameter("Coordinates", {
  name: `${parameterPath}/stack`,
  type: "String",
  value: $jsonStringify(coordinates),
});

const readResults = [allow(["ssm:GetParameter"], [parameter.arn]), ...readObjects(results, "results", "tracks")];

const ownQueue = [
  "CreateQueue",
  "DeleteQueue",
  "GetQueueUrl",
  "GetQueueAttributes",
  "SetQueueAttributes",
  "ReceiveMessage",
  "DeleteMessage",
].map((action) => `sqs:${action}`);

export const outputs = {
  ...coordinates,
  alarmTopicArn: alarmTopic.arn,
  dashboard: dashboard.dashboardName,
  uploaderPolicy: policyOf([
    ...readResults,
    allow(
      ["s3:PutObject", "s3:AbortMultipartUpload"],
      objectsIn(inbox, ["uploads", "attachments", "messages", "urls"]),
    ),
    allow(["lambda:InvokeFunction"], [api.arn]),
  ]),
  subscriberPolicy: policyOf([
    ...readResults,
    allow(
      ["events:PutRule", "events:DescribeRule", "events:DeleteRule", "events:PutTargets", "events:RemoveTargets"],
      [arnOf("events", $interpolate`rule/${bus.name}/*`)],
    ),
    // The queue that `mediabus watch` makes for itself.
    allow(ownQueue, [arnOf("sqs", "mediabus-watch-*")]),
    // The queues of the client's `subscribe()`, which also holds an event while it is being handled.
    allow(
      [...ownQueue, "sqs:ChangeMessageVisibility"],
      [
        arnOf(
          "sqs",
          bus.name.apply((name) => `${subscriberPrefixOf(name)}*`),
        ),
      ],
    ),
  ]),
};
