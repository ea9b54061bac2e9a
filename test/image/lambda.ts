// Lambda's part, for a worker that runs from the image.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { DeleteMessageCommand, ReceiveMessageCommand } from "@aws-sdk/client-sqs";
import { startTestStack, type TestStack } from "../support/stack.ts";
import { startRuntimeApi } from "./runtime-api.ts";

/** A stack whose jobs of these kinds wait in their queues. */
export const stackWithout = (kinds: readonly string[], config?: object) =>
  startTestStack({
    config,
    adjust(plan) {
      const isTaken = (name = "") => kinds.some((kind) => name.endsWith(`${kind}-worker`));
      plan.mappings = plan.mappings.filter(({ FunctionName }) => !isTaken(FunctionName));
    },
  });

/** Takes a job from the queue, if one is there, as Lambda's poller would. */
export async function receiveJob(stack: TestStack, kind: string) {
  const QueueUrl = stack.queueUrls[kind];
  const { Messages: [message] = [] } = await stack.sqs.send(new ReceiveMessageCommand({ QueueUrl }));
  if (!message) return;
  const { MessageId, ReceiptHandle, Body } = message;
  const attributes = { ApproximateReceiveCount: "1", SentTimestamp: `${Date.now()}` };
  const eventSourceARN = `arn:aws:sqs:us-east-1:000000000000:${QueueUrl.split("/").at(-1)}`;
  return { Records: [{ messageId: MessageId, receiptHandle: ReceiptHandle, body: Body, attributes, eventSourceARN }] };
}

/** Starts the image as that kind's worker, and waits until it asks for work. */
export async function startWorker(image, container, stack: TestStack, kind: string) {
  await using undo = new AsyncDisposableStack();
  const runtime = await startRuntimeApi();
  undo.defer(runtime.close);
  const settings = settingsFor(stack, `${kind}-worker`, runtime.address);
  const worker = container.start([...image.Entrypoint, ...image.Cmd], settings);
  const ended = Promise.all([text(worker.stdout), text(worker.stderr)]);
  undo.defer(async () => void (worker.kill() && (await ended)));
  const whileAlive = <T>(step: Promise<T>) =>
    Promise.race([step, ended.then((output) => Promise.reject(new Error(`The worker ended:\n${output.join("")}`)))]);
  await whileAlive(runtime.ready());

  const started = undo.move();
  return {
    async handle(job) {
      assert.deepEqual(await whileAlive(runtime.invoke(job)), { batchItemFailures: [] });
      const receipt = { QueueUrl: stack.queueUrls[kind], ReceiptHandle: job.Records[0].receiptHandle };
      await stack.sqs.send(new DeleteMessageCommand(receipt));
    },
    [Symbol.asyncDispose]: () => started.disposeAsync(),
  };
}

/** What the stack and Lambda set. The tools and the config must come from the image. */
function settingsFor(stack: TestStack, name: string, runtimeAddress: string) {
  const ofStack = Object.entries(stack.environmentOf(name)).filter(([variable]) =>
    /^(AWS|MEDIABUS)_(?!.*_PATH$)/.test(variable),
  );
  return {
    ...Object.fromEntries(ofStack),
    AWS_LAMBDA_RUNTIME_API: runtimeAddress,
    AWS_LAMBDA_FUNCTION_NAME: name,
    AWS_LAMBDA_FUNCTION_VERSION: "$LATEST",
    AWS_LAMBDA_FUNCTION_MEMORY_SIZE: "3008",
    AWS_LAMBDA_LOG_GROUP_NAME: name,
    AWS_LAMBDA_LOG_STREAM_NAME: "test",
  };
}
