import { paginateScan } from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { KeyRow, type KeyStore } from "@mediabus/core/api/access-keys";
import { dynamo, getItem, putItem } from "../aws/dynamo-table.ts";
import { setting } from "../aws/settings.ts";

const TableName = setting("KEYS_TABLE");

export const keyTable: KeyStore = {
  get: async (id) => KeyRow.optional().parse(await getItem(TableName, { id })),
  put: (row) => putItem(TableName, row),
  async list() {
    const pages = await Array.fromAsync(paginateScan({ client: dynamo }, { TableName, ConsistentRead: true }));
    return pages.flatMap(({ Items = [] }) => Items.map((item) => KeyRow.parse(unmarshall(item))));
  },
};
