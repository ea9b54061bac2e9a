import { DeleteItemCommand, PutItemCommand, QueryCommand } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { SlotsRow, type SlotTable, WaitingJob, waitingPrefix } from "@mediabus/core/message/slot-rows";
import { dynamo, dynamoTable, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const TableName = setting("SLOTS_TABLE");

export const slotTable: SlotTable = {
  ...dynamoTable(TableName, SlotsRow, (owner: string) => ({ owner, place: "held" })),
  async addWaiting(job) {
    await dynamo.send(new PutItemCommand({ TableName, Item: toItem(job) }));
  },
  async firstWaiting(owner, count) {
    const { Items = [] } = await dynamo.send(
      new QueryCommand({
        TableName,
        KeyConditionExpression: "#owner = :owner AND begins_with(place, :prefix)",
        ExpressionAttributeNames: { "#owner": "owner" },
        ExpressionAttributeValues: toItem({ ":owner": owner, ":prefix": waitingPrefix }),
        ConsistentRead: true,
        Limit: count,
      }),
    );
    return Items.map((item) => WaitingJob.parse(unmarshall(item)));
  },
  async removeWaiting({ owner, place }) {
    await dynamo.send(new DeleteItemCommand({ TableName, Key: toItem({ owner, place }) }));
  },
};
