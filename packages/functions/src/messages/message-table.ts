import { QueryCommand } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { Failure } from "@mediabus/core/failure";
import { MessageRow } from "@mediabus/core/message/message-row";
import type { MessageApiServices } from "@mediabus/core/message/operations";
import { dueKeys, dynamo, dynamoTable, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const tableName = setting("MESSAGES_TABLE");

export const messageTable = dynamoTable(tableName, MessageRow, (messageId: string) => ({ messageId }));

export function dueMessageIds(): AsyncIterable<string> {
  return dueKeys(tableName, "messageId", Date.now());
}

export const recentMessages: MessageApiServices["recentMessages"] = async (limit, cursor) => {
  const { Items = [], LastEvaluatedKey } = await dynamo.send(
    new QueryCommand({
      TableName: tableName,
      IndexName: "recent",
      KeyConditionExpression: "recent = :recent",
      ExpressionAttributeValues: toItem({ ":recent": "recent" }),
      ScanIndexForward: false,
      Limit: limit,
      ExclusiveStartKey: cursor === undefined ? undefined : toItem(keyAt(cursor)),
    }),
  );
  const last = LastEvaluatedKey && unmarshall(LastEvaluatedKey);
  return {
    messageIds: Items.map((item) => String(unmarshall(item).messageId)),
    cursor: last && `${last.createdAt}_${last.messageId}`,
  };
};

function keyAt(cursor: string): Pick<MessageRow, "recent" | "createdAt" | "messageId"> {
  const [, createdAt, messageId] = /^([\dT:.Z-]{24})_(\w{32})$/.exec(cursor) ?? [];
  if (!createdAt || !messageId) throw new Failure("badRequest", "Give a cursor from an earlier page, or none.");
  return { recent: "recent", createdAt, messageId };
}
