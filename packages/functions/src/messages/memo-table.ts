import { Memo, type Memos } from "@mediabus/core/storage/memos";
import { errorFacts } from "@mediabus/core/telemetry";
import { getItem, putItem, queryAll, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";

const TableName = setting("MEMOS_TABLE");

// The first release's memos are found by an index on `ttl` and `model`. Today's store their model as `label`, which
// keeps them off it: they would cost a write more, and all those of one second would share a key.

export const memoTable: Memos = {
  get: (memoKey) => getMemo(memoKey).catch(goOnWithout),
  put: ({ model: label, ...memo }) => putItem(TableName, { ...memo, label }).catch(goOnWithout),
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
  const item = await getItem(TableName, { memoKey });
  return item && Memo.parse({ model: item.label, ...item });
}

function goOnWithout(error: unknown): undefined {
  telemetry.warn("The memos table did not answer; going on without it", errorFacts(error));
}
