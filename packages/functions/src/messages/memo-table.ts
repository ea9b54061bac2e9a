import { GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { Memo, type Memos } from "@mediabus/core/storage/memos";
import { errorFacts } from "@mediabus/core/telemetry";
import { dynamo, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";

const TableName = setting("MEMOS_TABLE");

export const memoTable: Memos = {
  get: (memoKey) =>
    dynamo
      .send(new GetItemCommand({ TableName, Key: toItem({ memoKey }), ConsistentRead: true }))
      .then(({ Item }) => Item && Memo.parse(unmarshall(Item)))
      .catch(goOnWithout),
  async put(memo) {
    await dynamo.send(new PutItemCommand({ TableName, Item: toItem(memo) })).catch(goOnWithout);
  },
};

function goOnWithout(error: unknown): undefined {
  telemetry.warn("The memos table did not answer; going on without it", errorFacts(error));
}
