import { SlotsRow, type SlotTable, WaitingJob, waitingPrefix } from "@mediabus/core/message/slot-rows";
import { deleteItem, dynamoTable, putItem, queryPage, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const TableName = setting("SLOTS_TABLE");

export const slotTable: SlotTable = {
  ...dynamoTable(TableName, SlotsRow, (owner: string) => ({ owner, place: "held" })),
  addWaiting: (job) => putItem(TableName, job),
  async firstWaiting(owner, count) {
    const items = await queryPage({
      TableName,
      KeyConditionExpression: "#owner = :owner AND begins_with(place, :prefix)",
      ExpressionAttributeNames: { "#owner": "owner" },
      ExpressionAttributeValues: toItem({ ":owner": owner, ":prefix": waitingPrefix }),
      ConsistentRead: true,
      Limit: count,
    });
    return items.map((item) => WaitingJob.parse(item));
  },
  removeWaiting: ({ owner, place }) => deleteItem(TableName, { owner, place }),
};
