import {
  DeleteRuleCommand,
  EventBridgeClient,
  PutRuleCommand,
  PutTargetsCommand,
  RemoveTargetsCommand,
  ResourceNotFoundException,
} from "@aws-sdk/client-eventbridge";
import {
  ChangeMessageVisibilityCommand,
  CreateQueueCommand,
  DeleteMessageCommand,
  DeleteQueueCommand,
  GetQueueAttributesCommand,
  GetQueueUrlCommand,
  QueueDoesNotExist,
  QueueNameExists,
  ReceiveMessageCommand,
  SetQueueAttributesCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { eventSource } from "@mediabus/core/events/envelope";
import { MediabusError } from "../error.ts";
import type { EventQueue } from "../event-queue.ts";
import type { AwsSettings } from "./coordinates.ts";

export interface QueuePlan {
  /** Of both the queue and its rule. */
  name: string;
  busName: string | undefined;
  description: string;
  retentionSeconds: number;
  /** The default is every type. */
  types?: readonly string[];
  /** Only this session's events. */
  sessionKey?: string;
}

/** A queue, and a rule that feeds it from the bus. */
export function busQueue(settings: AwsSettings, plan: QueuePlan): EventQueue {
  const sqs = new SQSClient(settings);
  const eventBridge = new EventBridgeClient(settings);
  const { name: QueueName, busName: EventBusName } = plan;
  const rule = { Name: plan.name, EventBusName };
  const target = { Rule: plan.name, EventBusName };
  let QueueUrl: string | undefined;
  const findQueue = () => sqs.send(new GetQueueUrlCommand({ QueueName }));

  return {
    async create() {
      const Attributes = { MessageRetentionPeriod: String(plan.retentionSeconds), SqsManagedSseEnabled: "true" };
      // A queue whose owner has changed these keeps them.
      const made = await sqs.send(new CreateQueueCommand({ QueueName, Attributes })).catch(ignore(QueueNameExists));
      ({ QueueUrl } = made ?? (await findQueue()));
      const queue = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["QueueArn"] }));
      const Arn = queue.Attributes?.QueueArn;

      const detail = plan.sessionKey && { context: { sessionKey: [plan.sessionKey] } };
      const EventPattern = JSON.stringify({ source: [eventSource], "detail-type": plan.types, detail });
      const putRule = new PutRuleCommand({ ...rule, Description: plan.description, EventPattern });
      const { RuleArn } = await eventBridge.send(putRule);
      await sqs.send(new SetQueueAttributesCommand({ QueueUrl, Attributes: { Policy: queuePolicy(Arn, RuleArn) } }));

      const added = await eventBridge.send(new PutTargetsCommand({ ...target, Targets: [{ Id: "queue", Arn }] }));
      const [refusal] = added.FailedEntries ?? [];
      if (refusal)
        throw new MediabusError("unavailable", `EventBridge refused the queue (${refusal.ErrorCode}). Try again.`);
    },

    async receive(hideSeconds, abortSignal) {
      // One at a time, so that a slow reader holds back nothing that another could take.
      const receive = new ReceiveMessageCommand({
        QueueUrl,
        WaitTimeSeconds: 20,
        VisibilityTimeout: hideSeconds,
        MessageSystemAttributeNames: ["ApproximateReceiveCount"],
      });
      const [message] = (await sqs.send(receive, { abortSignal })).Messages ?? [];
      if (!message) return undefined;
      const receipt = { QueueUrl, ReceiptHandle: message.ReceiptHandle };
      return {
        body: message.Body ?? "",
        count: Number(message.Attributes?.ApproximateReceiveCount ?? 1),
        hideFor: (VisibilityTimeout) => sqs.send(new ChangeMessageVisibilityCommand({ ...receipt, VisibilityTimeout })),
        acknowledge: () => sqs.send(new DeleteMessageCommand(receipt)),
      };
    },

    async remove() {
      const ifNoRule = ignore(ResourceNotFoundException);
      await eventBridge.send(new RemoveTargetsCommand({ ...target, Ids: ["queue"] })).catch(ifNoRule);
      await eventBridge.send(new DeleteRuleCommand(rule)).catch(ifNoRule);
      const url = QueueUrl ?? (await findQueue().catch(ignore(QueueDoesNotExist)))?.QueueUrl;
      if (url) await sqs.send(new DeleteQueueCommand({ QueueUrl: url })).catch(ignore(QueueDoesNotExist));
    },
  };
}

function ignore(kind: new (...parts: never[]) => Error): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof kind)) throw error;
  };
}

/** Lets that one rule, and no other in any account, write to the queue. */
function queuePolicy(queueArn: string | undefined, ruleArn: string | undefined): string {
  const statement = {
    Effect: "Allow",
    Principal: { Service: "events.amazonaws.com" },
    Action: "sqs:SendMessage",
    Resource: queueArn,
    Condition: { ArnEquals: { "aws:SourceArn": ruleArn } },
  };
  return JSON.stringify({ Version: "2012-10-17", Statement: [statement] });
}
