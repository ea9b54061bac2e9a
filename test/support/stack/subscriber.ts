import { PutRuleCommand, PutTargetsCommand } from "@aws-sdk/client-eventbridge";
import { CreateQueueCommand, DeleteMessageBatchCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";

/** Subscribes a queue to the bus as a user would, and collects its events until `stop`. */
export async function subscribe({ eventBridge, sqs }, EventBusName) {
  const name = "test-subscriber";
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: name }));
  const EventPattern = JSON.stringify({ source: ["mediabus"] });
  await eventBridge.send(new PutRuleCommand({ EventBusName, Name: name, EventPattern }));
  const Targets = [{ Id: name, Arn: `arn:aws:sqs:us-east-1:000000000000:${name}` }];
  await eventBridge.send(new PutTargetsCommand({ EventBusName, Rule: name, Targets }));

  const events = [];
  const stopping = new AbortController();
  const options = { abortSignal: stopping.signal };

  async function collect() {
    for (;;) {
      const request = { QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 20, VisibilityTimeout: 3600 };
      const { Messages = [] } = await sqs.send(new ReceiveMessageCommand(request), options);
      if (Messages.length === 0) continue;
      events.push(...Messages.map(({ Body }) => JSON.parse(Body)));
      const Entries = Messages.map(({ MessageId: Id, ReceiptHandle }) => ({ Id, ReceiptHandle }));
      await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }), options);
    }
  }

  const collecting = collect().catch((error) => {
    if (!stopping.signal.aborted) throw error;
  });
  return {
    events,
    stop() {
      stopping.abort();
      return collecting;
    },
  };
}
