// What we rely on MiniStack for, and where it differs from AWS. Run this before changing its pinned version.
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { CreateTableCommand, PutItemCommand, ScanCommand, TransactWriteItemsCommand } from "@aws-sdk/client-dynamodb";
import { CreateEventSourceMappingCommand, CreateFunctionCommand, InvokeCommand } from "@aws-sdk/client-lambda";
import * as S3 from "@aws-sdk/client-s3";
import { CreateQueueCommand, ReceiveMessageCommand, SendMessageCommand } from "@aws-sdk/client-sqs";
import { clientsFor } from "@mediabus/local/stack/clients";
import { startEmulator } from "@mediabus/local/stack/emulator";
import { handlerEnvironment } from "@mediabus/local/stack/environment";
import { ensureTools } from "@mediabus/runtime/tools";
import { strToU8, zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";

const tools = await ensureTools({ needs: ["emulator"], progress: console.error });
const emulator = await startEmulator({ pythonPath: tools.pythonPath, env: handlerEnvironment({}, tools) });
const { dynamodb, lambda, s3, sqs } = clientsFor(emulator.endpoint);
afterAll(emulator.stop);

const patiently = { timeout: 40_000 };
const queueArn = (name) => `arn:aws:sqs:us-east-1:000000000000:${name}`;
const createQueue = async (QueueName) => (await sqs.send(new CreateQueueCommand({ QueueName }))).QueueUrl;
const times = (count, action) => Array.from({ length: count }, (_, index) => action(index));
const notes = (name) =>
  readFileSync(`${emulator.directory}/${name}`, { encoding: "utf8", flag: "a+" }).split("\n").slice(0, -1);

/** The body sees `event`, and can leave a line with `note` and read all of them with `noted`. */
async function createFunction(name, body, mapping?) {
  const source = `const fs = require("node:fs"), file = process.env.TMPDIR + "/${name}";
    const note = (line) => fs.appendFileSync(file, line + "\\n"), noted = () => fs.readFileSync(file, "utf8");
    exports.handler = async (event, context) => { ${body} };`;
  const Code = { ZipFile: zipSync({ "index.js": strToU8(source) }) };
  const Role = "arn:aws:iam::000000000000:role/any";
  await lambda.send(
    new CreateFunctionCommand({
      FunctionName: name,
      Runtime: "nodejs24.x",
      Handler: "index.handler",
      Timeout: 50,
      Role,
      Code,
    }),
  );
  if (mapping) await lambda.send(new CreateEventSourceMappingCommand({ FunctionName: name, ...mapping }));
}

const invoke = async (FunctionName) =>
  JSON.parse((await lambda.send(new InvokeCommand({ FunctionName }))).Payload.transformToString());

async function createTable(TableName) {
  const { TableDescription } = await dynamodb.send(
    new CreateTableCommand({
      TableName,
      BillingMode: "PAY_PER_REQUEST",
      KeySchema: [{ AttributeName: "id", KeyType: "HASH" }],
      AttributeDefinitions: [{ AttributeName: "id", AttributeType: "S" }],
      StreamSpecification: { StreamEnabled: true, StreamViewType: "NEW_IMAGE" },
    }),
  );
  return TableDescription.LatestStreamArn;
}

async function createNotifyingBucket(Bucket) {
  const QueueUrl = await createQueue(Bucket);
  await s3.send(new S3.CreateBucketCommand({ Bucket }));
  await s3.send(new S3.PutBucketVersioningCommand({ Bucket, VersioningConfiguration: { Status: "Enabled" } }));
  const QueueConfigurations = [{ QueueArn: queueArn(Bucket), Events: ["s3:ObjectCreated:*" as const] }];
  await s3.send(
    new S3.PutBucketNotificationConfigurationCommand({ Bucket, NotificationConfiguration: { QueueConfigurations } }),
  );
  return QueueUrl;
}

async function nextNotification(QueueUrl) {
  const { Messages } = await sqs.send(new ReceiveMessageCommand({ QueueUrl, WaitTimeSeconds: 20 }));
  return JSON.parse(Messages[0].Body).Records?.[0].s3.object ?? nextNotification(QueueUrl);
}

test.runIf(process.platform === "linux")("it listens on one loopback port and nowhere else", () => {
  const open = readdirSync(`/proc/${emulator.pid}/fd`).map((fd) => readlinkSync(`/proc/${emulator.pid}/fd/${fd}`));
  const listening = readdirSync("/proc/net")
    .filter((table) => /^tcp6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, "utf8").split("\n"))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === "0A" && open.includes(`socket:[${fields[9]}]`));
  const port = Number(new URL(emulator.endpoint).port).toString(16).toUpperCase().padStart(4, "0");
  expect(listening.map((fields) => fields[1])).toEqual([`0100007F:${port}`]);
});

test("50 racing transactions give one winner and no stray rows", async () => {
  await createTable("race");
  const put = (id) => ({
    Put: { TableName: "race", Item: { id: { S: id } }, ConditionExpression: "attribute_not_exists(id)" },
  });
  const outcomes = await Promise.allSettled(
    times(50, (index) =>
      dynamodb.send(new TransactWriteItemsCommand({ TransactItems: [put(`task${index}`), put("lock")] })),
    ),
  );
  expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  expect((await dynamodb.send(new ScanCommand({ TableName: "race" }))).Count).toBe(2);
});

test("a queue's messages overlap up to its maximum concurrency, and hold up no other queue", async () => {
  const [slow, quick] = await Promise.all([createQueue("slow"), createQueue("quick")]);
  await createFunction("slow", "note('started'); await new Promise((done) => setTimeout(done, 45000))", {
    EventSourceArn: queueArn("slow"),
    BatchSize: 1,
    ScalingConfig: { MaximumConcurrency: 3 },
  });
  await createFunction("quick", "note('done')", { EventSourceArn: queueArn("quick") });
  await Promise.all(times(5, () => sqs.send(new SendMessageCommand({ QueueUrl: slow, MessageBody: "job" }))));
  await expect.poll(() => notes("slow"), patiently).toHaveLength(3);
  await sqs.send(new SendMessageCommand({ QueueUrl: quick, MessageBody: "job" }));
  await expect.poll(() => notes("quick"), patiently).toHaveLength(1);
  expect(notes("slow")).toHaveLength(3);
});

test("a stream record whose handler throws is delivered again", async () => {
  await createFunction("flaky", "note('x'); if (noted() === 'x\\n') throw new Error('first try')", {
    EventSourceArn: await createTable("stream"),
    StartingPosition: "TRIM_HORIZON",
  });
  await dynamodb.send(new PutItemCommand({ TableName: "stream", Item: { id: { S: "1" } } }));
  await expect.poll(() => notes("flaky"), patiently).toHaveLength(2);
});

test("a notification names the version, and form-encodes the key as AWS does", async () => {
  const QueueUrl = await createNotifyingBucket("keys");
  const { VersionId } = await s3.send(new S3.PutObjectCommand({ Bucket: "keys", Key: "up/a+b%20c ü.oga", Body: "x" }));
  expect(await nextNotification(QueueUrl)).toMatchObject({ key: "up/a%2Bb%2520c+%C3%BC.oga", versionId: VersionId });
});

test("multipart uploads and copies name their version too", async () => {
  const QueueUrl = await createNotifyingBucket("parts");
  const object = { Bucket: "parts", Key: "big" };
  const { UploadId } = await s3.send(new S3.CreateMultipartUploadCommand(object));
  const { ETag } = await s3.send(new S3.UploadPartCommand({ ...object, UploadId, PartNumber: 1, Body: "x" }));
  const MultipartUpload = { Parts: [{ ETag, PartNumber: 1 }] };
  const whole = await s3.send(new S3.CompleteMultipartUploadCommand({ ...object, UploadId, MultipartUpload }));
  expect((await nextNotification(QueueUrl)).versionId).toBe(whole.VersionId);
  const copy = await s3.send(new S3.CopyObjectCommand({ Bucket: "parts", Key: "copy", CopySource: "parts/big" }));
  expect((await nextNotification(QueueUrl)).versionId).toBe(copy.VersionId);
});

test("an overwritten version can be read but, unlike on AWS, only whole", async () => {
  await createNotifyingBucket("ranges");
  const object = { Bucket: "ranges", Key: "file" };
  const { VersionId } = await s3.send(new S3.PutObjectCommand({ ...object, Body: "0123456789" }));
  await s3.send(new S3.PutObjectCommand({ ...object, Body: "overwritten" }));
  const { Body, ContentRange } = await s3.send(new S3.GetObjectCommand({ ...object, VersionId, Range: "bytes=2-4" }));
  expect([await Body.transformToString(), ContentRange]).toEqual(["0123456789", undefined]);
});

test("a handler is told the time it really has left", async () => {
  await createFunction("clock", "return context.getRemainingTimeInMillis()");
  expect(await invoke("clock")).toSatisfy((left: number) => left > 0 && left <= 50_000);
});

test("unlike on AWS, a thrown error loses its name", async () => {
  await createFunction("named", "throw Object.assign(new Error('why'), { name: 'MyError' })");
  expect(await invoke("named")).toMatchObject({ errorType: "Runtime.HandlerError", errorMessage: "why" });
});

test("a burst of 200 uploads reaches a handler through a queue, each once", async () => {
  await createNotifyingBucket("burst");
  const body =
    "for (const { body } of event.Records) for (const { s3 } of JSON.parse(body).Records ?? []) note(s3.object.key)";
  await createFunction("burst", body, { EventSourceArn: queueArn("burst") });
  const keys = times(200, String);
  await Promise.all(keys.map((Key) => s3.send(new S3.PutObjectCommand({ Bucket: "burst", Key, Body: "x" }))));
  await expect.poll(() => notes("burst").sort(), patiently).toEqual(keys.sort());
});
