// From the start of a process to a handler's first answer, beside an empty handler that makes one SDK call.
import { execFile } from "node:child_process";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { GetItemCommand } from "@aws-sdk/client-dynamodb";
import { messageIdOf } from "@mediabus/core/ids";
import { bundle } from "@mediabus/local/build/bundle";
import { packagePath } from "@mediabus/toolchain/package-path";
import { fixture } from "../support/fixtures.ts";
import { startTestStack } from "../support/stack.ts";
import { median, printTable } from "./report.ts";

const rounds = 21;

await using stack = await startTestStack({ triggers: false });

const empty = join(stack.directory, "empty/index.mjs");
await writeFile(
  join(stack.directory, "empty.js"),
  `import { DynamoDBClient, GetItemCommand } from ${JSON.stringify(packagePath("node_modules/@aws-sdk/client-dynamodb"))};
   const client = new DynamoDBClient();
   export const handler = (request) => client.send(new GetItemCommand(request));`,
);
const built = await bundle({
  kind: "handlers",
  entry: join(stack.directory, "empty.js"),
  file: empty,
  folder: dirname(empty),
});
await mkdir(dirname(empty));
for (const [path, contents] of built.files) await writeFile(resolve(packagePath(), path), contents);

const runner = `
  const { handler } = await import(process.argv[1]);
  const loaded = performance.now();
  const answer = await handler(JSON.parse(process.argv[2]), { getRemainingTimeInMillis: () => 60000 });
  if (answer?.isError || answer?.batchItemFailures?.length) throw new Error(JSON.stringify(answer));
  console.log(JSON.stringify({ loaded, answered: performance.now() }));
  process.exit();`;

const samples = { empty: [], ingest: [], outbox: [], api: [] };

async function start(name, event) {
  const path = name === "empty" ? empty : packagePath(`dist/handlers/${name}/index.mjs`);
  const env = stack.environmentOf(name === "empty" ? "api" : name);
  const args = ["--input-type=module", "--eval", runner, path, JSON.stringify(event)];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env });
  samples[name].push(JSON.parse(stdout.trim().split("\n").at(-1)));
}

// A note that is too small to read is finished by ingest, which gives the outbox a row without a worker.
const [note, stub] = await readFile(await fixture("voice.ogg")).then((bytes) => [bytes, bytes.subarray(0, 500)]);
const arrival = async (key, body) => ({ formatVersion: 1, key, versionId: await stack.upload(key, body) });
const sqsEvent = (body) => ({ Records: [{ messageId: "1", body: JSON.stringify(body), attributes: {} }] });

for (let round = 0; round < rounds; round++) {
  const finished = await arrival("uploads/stub", stub);
  await stack.invoke("ingest", sqsEvent(finished));
  const messageId = messageIdOf(stack.inboxBucket, finished.key, finished.versionId);
  const request = { TableName: stack.tables.messages, Key: { messageId: { S: messageId } } };
  const { Item } = await stack.dynamodb.send(new GetItemCommand(request));

  await start("empty", request);
  await start("ingest", sqsEvent(await arrival("uploads/note", note)));
  await start("outbox", { Records: [{ dynamodb: { NewImage: Item } }] });
  await start("api", { operation: "get_message", arguments: { messageId } });
}

const cells = (name, moment) => {
  const [own, base] = [name, "empty"].map((of) => median(samples[of].map((sample) => sample[moment])));
  return [Math.round(own), `${(own / base).toFixed(2)}x`];
};
printTable(
  [`Median of ${rounds} starts`, "Loaded (ms)", "To the empty one", "First request answered (ms)", "To the empty one"],
  Object.keys(samples).map((name) => [name, ...cells(name, "loaded"), ...cells(name, "answered")]),
);
