import { type ReadIndex, timeChars } from "@mediabus/core/storage/listing";
import { queryAll, toItem } from "./dynamo-table.ts";

/** `indexes` names the index on each attribute. Each is sorted by `createdAt`. */
export function dynamoIndex(tableName: string, idAttribute: string, indexes: Record<string, string>): ReadIndex {
  return async (attribute, value, { from, before, count }) => {
    const items = queryAll({
      TableName: tableName,
      IndexName: indexes[attribute],
      KeyConditionExpression: "#key = :value AND createdAt BETWEEN :from AND :to",
      ExpressionAttributeNames: { "#key": attribute },
      ExpressionAttributeValues: toItem({ ":value": value, ":from": from, ":to": before.slice(0, timeChars) }),
      ScanIndexForward: false,
      Limit: count + 2,
    });
    const places: string[] = [];
    for await (const { createdAt, [idAttribute]: id } of items) {
      // The index has no order within one millisecond, so a millisecond is always read to its end.
      if (places.length >= count && !places.at(-1)?.startsWith(`${createdAt}`)) break;
      const place = `${createdAt}_${id}`;
      if (place < before) places.push(place);
    }
    return places;
  };
}
