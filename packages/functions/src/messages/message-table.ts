import { MessageRow } from "@mediabus/core/message/message-row";
import { dynamoIndex } from "../aws/dynamo-index.ts";
import { dueKeys, dynamoTable, queryPage, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const tableName = setting("MESSAGES_TABLE");

export const messageTable = dynamoTable(tableName, MessageRow, (messageId: string) => ({ messageId }));

export const messageIndex = dynamoIndex(tableName, "messageId", {
  recent: "recent",
  sessionKey: "bySession",
  tenantShard: "byTenant",
});

export function dueMessageIds(): AsyncIterable<string> {
  return dueKeys(tableName, "messageId", Date.now());
}

/** As many of the first release's rows as one sweep has time for. */
export async function* unmigratedMessageIds(): AsyncIterable<string> {
  const items = await queryPage({
    TableName: tableName,
    IndexName: "recent",
    KeyConditionExpression: "recent = :recent",
    ExpressionAttributeValues: toItem({ ":recent": "recent" }),
    ScanIndexForward: false,
    Limit: 5000,
  });
  yield* items.map(({ messageId }) => String(messageId));
}
