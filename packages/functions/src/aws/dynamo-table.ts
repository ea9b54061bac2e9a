import {
  ConditionalCheckFailedException,
  DeleteItemCommand,
  DynamoDBClient,
  GetItemCommand,
  type Put,
  PutItemCommand,
  paginateQuery,
  QueryCommand,
  type QueryCommandInput,
} from "@aws-sdk/client-dynamodb";
import { marshall, unmarshall } from "@aws-sdk/util-dynamodb";
import { shardsOf } from "@mediabus/core/storage/shards";
import type { Revised, Table } from "@mediabus/core/storage/table";
import type * as z from "zod";
import { clientOptions } from "./client-options.ts";

export const dynamo = new DynamoDBClient(clientOptions);

export function toItem(row: object): NonNullable<Put["Item"]> {
  return marshall(row, { removeUndefinedValues: true });
}

type Item = Record<string, unknown>;

/** A strongly consistent read. */
export async function getItem(TableName: string, key: object): Promise<Item | undefined> {
  const { Item } = await dynamo.send(new GetItemCommand({ TableName, Key: toItem(key), ConsistentRead: true }));
  return Item && unmarshall(Item);
}

export async function putItem(TableName: string, row: object): Promise<void> {
  await dynamo.send(new PutItemCommand({ TableName, Item: toItem(row) }));
}

export async function deleteItem(TableName: string, key: object): Promise<void> {
  await dynamo.send(new DeleteItemCommand({ TableName, Key: toItem(key) }));
}

/** Lets every other error through. */
export function conditionFailed(error: unknown): false {
  if (error instanceof ConditionalCheckFailedException) return false;
  throw error;
}

/** Why a transaction can be cancelled and still be worth another try. */
export const passingCodes = ["None", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"];

/** A put that takes effect only over `previous`. It also passes over itself, so that the SDK may repeat it. */
export function swapPut(tableName: string, previous: Revised | undefined, next: Revised): Put {
  return {
    TableName: tableName,
    Item: toItem(next),
    ConditionExpression: `${previous ? "revision = :previous" : "attribute_not_exists(revision)"} OR revision = :next`,
    ExpressionAttributeValues: toItem({ ":previous": previous?.revision, ":next": next.revision }),
  };
}

export function dynamoTable<Row extends Revised, Key>(
  tableName: string,
  schema: z.ZodType<Row>,
  keyAttributes: (key: Key) => object,
): Table<Row, Key> {
  return {
    async get(key) {
      const item = await getItem(tableName, keyAttributes(key));
      return item && schema.parse(item);
    },
    swap: (previous, next) =>
      dynamo.send(new PutItemCommand(swapPut(tableName, previous, next))).then(() => true, conditionFailed),
  };
}

export async function queryPage(query: QueryCommandInput): Promise<Item[]> {
  return (await dynamo.send(new QueryCommand(query))).Items?.map((item) => unmarshall(item)) ?? [];
}

/** Every item that a query finds, a page at a time. */
export async function* queryAll(query: QueryCommandInput): AsyncGenerator<Item> {
  for await (const { Items = [] } of paginateQuery({ client: dynamo, pageSize: query.Limit }, query)) {
    yield* Items.map((item) => unmarshall(item));
  }
}

/** The keys of the rows whose `dueAt` has come. The shards take turns, each with its longest overdue first. */
export async function* dueKeys(tableName: string, keyAttribute: string, now: number): AsyncGenerator<string> {
  let shards = shardsOf("due").map((shard) =>
    queryAll({
      TableName: tableName,
      IndexName: "due",
      KeyConditionExpression: "due = :due AND dueAt <= :now",
      ExpressionAttributeValues: toItem({ ":due": shard, ":now": new Date(now).toISOString() }),
    }),
  );
  while (shards.length > 0) {
    const heads = await Promise.all(shards.map((shard) => shard.next()));
    shards = shards.filter((_, at) => !heads[at]?.done);
    yield* heads.flatMap(({ done, value }) => (done ? [] : String(value[keyAttribute])));
  }
}
