import { ChangeMessageVisibilityCommand, SendMessageBatchCommand, SQSClient } from "@aws-sdk/client-sqs";
import { errorFacts } from "@mediabus/core/telemetry";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import { clientOptions } from "./client-options.ts";
import { setting } from "./settings.ts";
import { telemetry } from "./telemetry.ts";

const sqs = new SQSClient({ ...clientOptions, useQueueUrlAsEndpoint: false });

const messagesPerCall = 10;

/** A standard queue puts other groups first while one of them is flooding it. */
export async function sendMessages(
  queueUrl: string,
  messages: { body: object; group?: string }[],
  delaySeconds?: number,
): Promise<void> {
  for (let start = 0; start < messages.length; start += messagesPerCall) {
    const Entries = messages.slice(start, start + messagesPerCall).map(({ body, group }, index) => ({
      Id: String(index),
      MessageBody: JSON.stringify(body),
      MessageGroupId: group,
      DelaySeconds: delaySeconds,
    }));
    const { Failed } = await sqs.send(new SendMessageBatchCommand({ QueueUrl: queueUrl, Entries }));
    // SQS reports a refused entry inside a 200.
    if (Failed?.length) throw new Error(`SQS refused ${Failed.length} messages: ${Failed[0]?.Code}`);
  }
}

export async function hideRecord({ eventSourceARN, receiptHandle }: SQSRecord, seconds: number): Promise<void> {
  // A queue's ARN and its URL both end in its name, and our queues' URLs differ in nothing else.
  const queueUrl = new URL(eventSourceARN.slice(eventSourceARN.lastIndexOf(":") + 1), setting("UPLOADS_QUEUE_URL"))
    .href;
  await sqs.send(
    new ChangeMessageVisibilityCommand({
      QueueUrl: queueUrl,
      ReceiptHandle: receiptHandle,
      VisibilityTimeout: seconds,
    }),
  );
}

/** Runs `work`. If that throws, the record comes back after 5 s, then 15 s and so on, not after the queue's long wait. */
export async function withBackoff(record: SQSRecord, work: Promise<unknown>): Promise<void> {
  try {
    await work;
  } catch (error) {
    const seconds = Math.min(5 * 3 ** (Number(record.attributes.ApproximateReceiveCount) - 1), 900);
    // The first error is the one to report.
    await hideRecord(record, seconds).catch(() => {});
    throw error;
  }
}

/** Handles a batch's records side by side, and has the queue deliver again only those that threw. */
export async function eachRecord(
  { Records }: SQSEvent,
  handle: (record: SQSRecord) => Promise<void>,
): Promise<SQSBatchResponse> {
  const failures = await Promise.all(
    Records.map(async (record) => {
      try {
        await handle(record);
        return [];
      } catch (error) {
        telemetry.warn("A queue message failed and will come again", { sqsId: record.messageId, ...errorFacts(error) });
        return [{ itemIdentifier: record.messageId }];
      }
    }),
  );
  return { batchItemFailures: failures.flat() };
}
