// What listing and erasing one session cost, from the calls that the real `api` function makes, at two sizes of table.
import { BatchWriteItemCommand } from "@aws-sdk/client-dynamodb";
import { marshall } from "@aws-sdk/util-dynamodb";
import { stableId } from "@mediabus/core/ids";
import { shardOf } from "@mediabus/core/storage/shards";
import { startTestStack } from "../support/stack.ts";
import { printTable, sum } from "./report.ts";

const sessionMessages = 10;
const sizes = [500, 5000];

await using stack = await startTestStack();
let stored = 0;

/** Other sessions' rows. Only what the indexes hold matters. */
async function fillTo(size: number) {
  for (; stored < size; stored += 25) {
    const requests = Array.from({ length: 25 }, (_, at) => {
      const messageId = stableId(stored + at);
      const keys = { recent: shardOf("recent", messageId), sessionKey: `other-${(stored + at) % 100}` };
      return { PutRequest: { Item: marshall({ messageId, ...keys, createdAt: new Date().toISOString() }) } };
    });
    await stack.dynamodb.send(new BatchWriteItemCommand({ RequestItems: { [stack.tables.messages]: requests } }));
  }
}

/** No call has a filter, so what DynamoDB reads is what it sends. A unit is 4 KB read, or 1 KB written. */
async function measure(operation: string, sessionKey: string) {
  const from = stack.calls().filter((call) => call.function === "api").length;
  const { details } = await stack.invoke("api", { operation, arguments: { sessionKey } });
  if ((details.messages?.length ?? details.counts.messages) !== sessionMessages)
    throw new Error(`${operation} missed some`);
  const calls = stack
    .calls()
    .filter((call) => call.function === "api")
    .slice(from);
  const units = (actions: RegExp, bytesOf, unit: number) =>
    sum(calls.filter(({ action }) => actions.test(action)).map((call) => Math.ceil(bytesOf(call) / unit) || 1));
  return [
    calls.length,
    units(/^(GetItem|Query|Scan)$/, ({ responseBytes }) => responseBytes, 4096),
    units(/^(PutItem|DeleteItem)$/, ({ requestBytes }) => requestBytes, 1024),
  ];
}

const lines = [];
for (const [round, size] of sizes.entries()) {
  await fillTo(size);
  const sessionKey = `session-${round}`;
  for (let at = 0; at < sessionMessages; at++) {
    await stack.upload(`uploads/${round}-${at}`, "\x01\x02\x03", { "session-key": sessionKey });
  }
  for (let at = 0; at < sessionMessages; at++) await stack.nextEvent();
  const announced = () => stack.logs("outbox").match(/Message announced/g)?.length;
  await stack.waitFor("the outbox", () => announced() >= (round + 1) * sessionMessages);
  for (const operation of ["list_messages", "erase"])
    lines.push([operation, size, ...(await measure(operation, sessionKey))]);
}
printTable(
  [`A session of ${sessionMessages}`, "Other rows", "AWS calls", "Read units", "Write units, indexes aside"],
  lines.sort(),
);
