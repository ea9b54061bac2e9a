import { once } from "node:events";
import { createServer } from "node:http";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { DescribeTableCommand } from "@aws-sdk/client-dynamodb";
import { ListExecutionsCommand } from "@aws-sdk/client-sfn";
import { DeleteMessageCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";

// What Lambda's triggers do, done on demand. Each `deliver` hands over what is waiting, and says whether anything was.

const maxReceiveCount = 5;

export function queueTrigger(stack, QueueUrl, handle, handleDeadLetter) {
  const failed = [];
  async function take() {
    const request = { QueueUrl, MaxNumberOfMessages: 10, VisibilityTimeout: 3600 };
    const { Messages = [] } = await stack.sqs.send(new ReceiveMessageCommand(request));
    return Messages.map(({ MessageId, ReceiptHandle, Body }) => ({
      messageId: MessageId,
      receiptHandle: ReceiptHandle,
      body: Body,
      eventSourceARN: `arn:aws:sqs:us-east-1:000000000000:${basename(QueueUrl)}`,
      attributes: { ApproximateReceiveCount: "1" },
    }));
  }
  async function hand(record) {
    const count = Number(record.attributes.ApproximateReceiveCount);
    const answer = await (count > maxReceiveCount ? handleDeadLetter : handle)({ Records: [record] }).catch(() => {});
    if (answer?.batchItemFailures.length === 0) {
      await stack.sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle: record.receiptHandle }));
    } else failed.push({ ...record, attributes: { ApproximateReceiveCount: String(count + 1) } });
  }
  return {
    take,
    hasFailed: () => failed.length > 0,
    hand,
    async deliver() {
      const records = [...failed.splice(0), ...(await take())];
      for (const record of records) await hand(record);
      return records.length > 0;
    },
  };
}

export async function streamTrigger(stack, TableName, handle) {
  async function call(action, input) {
    const headers = {
      "x-amz-target": `DynamoDBStreams_20120810.${action}`,
      "content-type": "application/x-amz-json-1.0",
    };
    return (await fetch(stack.endpoint, { method: "POST", headers, body: JSON.stringify(input) })).json();
  }
  const StreamArn = (await stack.dynamodb.send(new DescribeTableCommand({ TableName }))).Table.LatestStreamArn;
  const [{ ShardId }] = (await call("DescribeStream", { StreamArn })).StreamDescription.Shards;
  let { ShardIterator } = await call("GetShardIterator", { StreamArn, ShardId, ShardIteratorType: "TRIM_HORIZON" });
  let failed = [];
  async function take() {
    const page = await call("GetRecords", { ShardIterator });
    ShardIterator = page.NextShardIterator;
    return page.Records.filter(({ dynamodb }) => dynamodb.NewImage?.outbox?.S === "pending");
  }
  return {
    take,
    hasFailed: () => failed.length > 0,
    async deliver() {
      const Records = [...failed, ...(await take())];
      failed = [];
      if (Records.length > 0) await handle({ Records }).catch(() => failed.push(...Records));
      return Records.length > 0;
    },
  };
}

/** The emulator runs the real state machine, and posts each of its steps here. */
export async function stepTrigger(handle) {
  const waiting = [];
  const server = createServer(async (request, response) => waiting.push({ input: await json(request), response }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async deliver({ sfn, stateMachineArn }) {
      const running = new ListExecutionsCommand({ stateMachineArn, statusFilter: "RUNNING" });
      while (waiting.length === 0 && (await sfn.send(running)).executions.length > 0) await sleep(10);
      const steps = waiting.splice(0);
      for (const { input, response } of steps) {
        await handle(input).then(
          (output) => response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(output)),
          () => response.writeHead(500).end("{}"),
        );
      }
      return steps.length > 0;
    },
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
