import { randomUUID } from "node:crypto";
import {
  DeleteRuleCommand,
  EventBridgeClient,
  PutRuleCommand,
  PutTargetsCommand,
  RemoveTargetsCommand,
} from "@aws-sdk/client-eventbridge";
import {
  CreateQueueCommand,
  DeleteMessageCommand,
  DeleteQueueCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SetQueueAttributesCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { type AwsSettings, sdkSettings } from "@mediabus/client/coordinates";
import { eventSource } from "@mediabus/core/events/envelope";
import { Failure } from "@mediabus/core/failure";

export interface Subscription extends AsyncDisposable {
  /** The next whole EventBridge events, or none after a while. Throws once `signal` aborts. */
  receive(signal: AbortSignal): Promise<unknown[]>;
}

/** Makes a queue and a rule that feeds it from the bus. Disposal removes them, as does a failure on the way. */
export async function subscribe(aws: AwsSettings, busName: string | undefined): Promise<Subscription> {
  const sqs = new SQSClient(sdkSettings(aws));
  const eventBridge = new EventBridgeClient(sdkSettings(aws));
  const name = `mediabus-watch-${randomUUID()}`;
  await using undo = new AsyncDisposableStack();

  const Attributes = { MessageRetentionPeriod: "3600", SqsManagedSseEnabled: "true" };
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: name, Attributes }));
  undo.defer(async () => void (await sqs.send(new DeleteQueueCommand({ QueueUrl }))));
  const queue = await sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["QueueArn"] }));
  const queueArn = queue.Attributes?.QueueArn;

  const rule = { Name: name, EventBusName: busName };
  const Description = "Made by `mediabus watch`, which removes it. Safe to delete, with the queue of the same name.";
  const EventPattern = JSON.stringify({ source: [eventSource] });
  const { RuleArn } = await eventBridge.send(new PutRuleCommand({ ...rule, Description, EventPattern }));
  undo.defer(async () => void (await eventBridge.send(new DeleteRuleCommand(rule))));
  await sqs.send(new SetQueueAttributesCommand({ QueueUrl, Attributes: { Policy: queuePolicy(queueArn, RuleArn) } }));

  const target = { Rule: name, EventBusName: busName };
  const added = await eventBridge.send(new PutTargetsCommand({ ...target, Targets: [{ Id: "queue", Arn: queueArn }] }));
  const [refusal] = added.FailedEntries ?? [];
  if (refusal) throw new Failure("unavailable", `EventBridge refused the queue (${refusal.ErrorCode}). Try again.`);
  undo.defer(async () => void (await eventBridge.send(new RemoveTargetsCommand({ ...target, Ids: ["queue"] }))));

  const made = undo.move();
  return {
    async receive(abortSignal) {
      const receive = new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 20, MaxNumberOfMessages: 10 });
      const { Messages = [] } = await sqs.send(receive, { abortSignal });
      await Promise.all(
        Messages.map(({ ReceiptHandle }) => sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }))),
      );
      return Messages.map(({ Body = "" }) => JSON.parse(Body));
    },
    [Symbol.asyncDispose]: () =>
      made.disposeAsync().catch((cause) => {
        throw new Failure("unavailable", `Could not remove the rule and the queue named ${name}. Delete them.`, {
          cause,
        });
      }),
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
