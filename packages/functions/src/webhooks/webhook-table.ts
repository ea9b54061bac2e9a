import { type WebhookKey, WebhookRow, type WebhookTable } from "@mediabus/core/webhooks/webhook-row";
import { deleteItem, dynamoTable, queryAll, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const TableName = setting("WEBHOOKS_TABLE");
const keyOf = ({ owner, id }: WebhookKey): WebhookKey => ({ owner, id });

export const webhookTable: WebhookTable = {
  ...dynamoTable(TableName, WebhookRow, keyOf),
  async list(owner) {
    const items = queryAll({
      TableName,
      KeyConditionExpression: "#owner = :owner",
      ExpressionAttributeNames: { "#owner": "owner" },
      ExpressionAttributeValues: toItem({ ":owner": owner }),
      ConsistentRead: true,
    });
    return Array.fromAsync(items, (item) => WebhookRow.parse(item));
  },
  delete: (key) => deleteItem(TableName, keyOf(key)),
};
