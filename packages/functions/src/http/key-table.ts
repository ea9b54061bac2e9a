import { GetItemCommand, PutItemCommand, paginateScan } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { KeyRow, type KeyStore } from "@mediabus/core/api/access-keys";
import { dynamo, toItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const table = (): { TableName: string } => ({ TableName: setting("KEYS_TABLE") });

export const keyTable: KeyStore = {
  async get(id) {
    const { Item } = await dynamo.send(new GetItemCommand({ ...table(), Key: toItem({ id }), ConsistentRead: true }));
    return Item && KeyRow.parse(unmarshall(Item));
  },
  async put(row) {
    await dynamo.send(new PutItemCommand({ ...table(), Item: toItem(row) }));
  },
  async list() {
    const pages = await Array.fromAsync(paginateScan({ client: dynamo }, { ...table(), ConsistentRead: true }));
    return pages.flatMap(({ Items = [] }) => Items.map((item) => KeyRow.parse(unmarshall(item))));
  },
};
