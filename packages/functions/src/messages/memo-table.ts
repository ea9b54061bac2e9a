import { GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { Memo, type Memos } from "@mediabus/core/storage/memos";
import { errorFacts } from "@mediabus/core/telemetry";
import { dynamo, queryAll, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";

const TableName = setting("MEMOS_TABLE");

// The first release's memos are found by an index on `ttl` and `model`. Today's store their model as `label`, which
// keeps them off it: they would cost a write more, and all those of one second would share a key.

export const memoTable: Memos = {
  get: (memoKey) => getMemo(memoKey).catch(goOnWithout),
  async put({ model: label, ...memo }) {
    await dynamo.send(new PutItemCommand({ TableName, Item: toItem({ ...memo, label }) })).catch(goOnWithout);
  },
};

export async function earlyMemos(ttl: number): Promise<Memo[]> {
  const keys = queryAll({
    TableName,
    IndexName: "early",
    KeyConditionExpression: "#ttl = :ttl",
    ExpressionAttributeNames: { "#ttl": "ttl" },
    ExpressionAttributeValues: toItem({ ":ttl": ttl }),
  });
  const memos = await Array.fromAsync(keys, ({ memoKey }) => getMemo(String(memoKey)));
  return memos.flatMap((memo) => memo ?? []);
}

async function getMemo(memoKey: string): Promise<Memo | undefined> {
  const { Item } = await dynamo.send(new GetItemCommand({ TableName, Key: toItem({ memoKey }), ConsistentRead: true }));
  return Item && Memo.parse({ model: Item.label?.S, ...unmarshall(Item) });
}

function goOnWithout(error: unknown): undefined {
  telemetry.warn("The memos table did not answer; going on without it", errorFacts(error));
}
