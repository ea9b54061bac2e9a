import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  BatchGetItemCommand,
  TransactionCanceledException,
  type TransactWriteItem,
  TransactWriteItemsCommand,
  UpdateItemCommand,
  type UpdateItemCommandInput,
} from "@aws-sdk/client-dynamodb";
import { unmarshall } from "@aws-sdk/util-dynamodb";
import { type Charge, type Ledger, nanoUsdOf, type Tally, usageKeptDays } from "@mediabus/core/usage/ledger";
import * as z from "zod";
import { dynamo, passingCodes, queryAll, toItem } from "./dynamo-table.ts";
import { setting } from "./settings.ts";

const TableName = setting("USAGE_TABLE");

/** An account's day is spread over so many partitions. It may be raised, but never lowered. */
const shardCount = 16;
/** Longer than a queue keeps the message that could bring a charge again. */
const receiptDays = 30;
const maxTries = 8;
const holdPrefix = "hold ";

/** Each model adds the attributes `calls <model>` and `nanoUsd <model>`, since only those at the top can be added to. */
const TallyRow = z.looseObject({ formatVersion: z.literal(1), day: z.string(), messages: z.number().default(0) });

export const usageTable: Ledger = {
  async add(charge) {
    for (let tries = 1; ; tries++) {
      // The receipt keeps a charge from being counted twice, so each try is free to pick another shard.
      const TransactItems = [receiptOf(charge), addition(charge, randomInt(shardCount))];
      try {
        await dynamo.send(new TransactWriteItemsCommand({ TransactItems }));
        return;
      } catch (error) {
        if (!(error instanceof TransactionCanceledException)) throw error;
        const codes = (error.CancellationReasons ?? []).map(({ Code = "None" }) => Code);
        if (codes[0] === "ConditionalCheckFailed") return;
        if (tries === maxTries || !codes.every((code) => passingCodes.includes(code))) throw error;
        await backOff(tries);
      }
    }
  },

  async spentOn(account, day) {
    const tallies: Tally[] = [];
    let Keys = shardsOf(account).map((usageKey) => toItem({ usageKey, day }));
    for (let tries = 1; tries <= maxTries; tries++) {
      const { Responses, UnprocessedKeys } = await dynamo.send(
        new BatchGetItemCommand({ RequestItems: { [TableName]: { Keys, ConsistentRead: true } } }),
      );
      tallies.push(...(Responses?.[TableName] ?? []).map((item) => tallyOf(unmarshall(item))));
      Keys = UnprocessedKeys?.[TableName]?.Keys ?? [];
      if (Keys.length === 0) return nanoUsdOf(tallies);
      await backOff(tries);
    }
    throw new Error("The usage table is throttled, so a budget could not be checked");
  },

  async tallies(account, firstDay, lastDay) {
    const shards = shardsOf(account).map((usageKey) =>
      queryAll({
        TableName,
        KeyConditionExpression: "usageKey = :key AND #day BETWEEN :first AND :last",
        ExpressionAttributeNames: { "#day": "day" },
        ExpressionAttributeValues: toItem({ ":key": usageKey, ":first": firstDay, ":last": lastDay }),
        ConsistentRead: true,
      }),
    );
    return (await Promise.all(shards.map((items) => Array.fromAsync(items, tallyOf)))).flat();
  },

  async hold(account, { id, nanoUsd }) {
    const { Attributes = {} } = await dynamo.send(
      new UpdateItemCommand({
        ...holdsRow(account, id, { ":nanoUsd": nanoUsd }),
        UpdateExpression: "SET formatVersion = :one, #ttl = :ttl, #hold = :nanoUsd",
        ReturnValues: "ALL_NEW",
      }),
    );
    return Object.entries(unmarshall(Attributes))
      .filter(([name]) => name.startsWith(holdPrefix) && name !== holdPrefix + id)
      .map(([name, amount]) => ({ id: name.slice(holdPrefix.length), nanoUsd: Number(amount) }));
  },

  async release(account, id) {
    const UpdateExpression = "SET formatVersion = :one, #ttl = :ttl REMOVE #hold";
    await dynamo.send(new UpdateItemCommand({ ...holdsRow(account, id), UpdateExpression }));
  },
};

/** An account's holds are attributes of one row, so that one update both adds a hold and reads the others. */
function holdsRow(account: string, id: string, values: object = {}): UpdateItemCommandInput {
  return {
    TableName,
    Key: toItem({ usageKey: `holds-${account}`, day: "any" }),
    ExpressionAttributeNames: { "#ttl": "ttl", "#hold": holdPrefix + id },
    ExpressionAttributeValues: toItem({ ":one": 1, ":ttl": ttlAfter(Date.now(), receiptDays), ...values }),
  };
}

function shardsOf(account: string): string[] {
  return Array.from({ length: shardCount }, (_, shard) => `${account}-${shard}`);
}

function receiptOf({ id, day }: Charge): TransactWriteItem {
  const Item = toItem({ formatVersion: 1, usageKey: `receipt-${id}`, day, ttl: ttlAfter(Date.now(), receiptDays) });
  return { Put: { TableName, Item, ConditionExpression: "attribute_not_exists(usageKey)" } };
}

function addition({ account, day, call }: Charge, shard: number): TransactWriteItem {
  const sums = call ? "#calls :one, #nanoUsd :nanoUsd" : "messages :one";
  const names = call && { "#calls": `calls ${call.model}`, "#nanoUsd": `nanoUsd ${call.model}` };
  const values = { ":one": 1, ":ttl": ttlAfter(Date.parse(day), usageKeptDays), ":nanoUsd": call?.nanoUsd };
  return {
    Update: {
      TableName,
      Key: toItem({ usageKey: shardsOf(account)[shard], day }),
      UpdateExpression: `SET formatVersion = :one, #ttl = :ttl ADD ${sums}`,
      ExpressionAttributeNames: { "#ttl": "ttl", ...names },
      ExpressionAttributeValues: toItem(values),
    },
  };
}

function tallyOf(item: Record<string, unknown>): Tally {
  const { day, messages, ...sums } = TallyRow.parse(item);
  const models = Object.keys(sums)
    .flatMap((name) => /^calls (.*)/s.exec(name)?.[1] ?? [])
    .map((model) => ({ model, calls: Number(sums[`calls ${model}`]), nanoUsd: Number(sums[`nanoUsd ${model}`]) }));
  return { day, messages, models };
}

function ttlAfter(time: number, days: number): number {
  return Math.floor(time / 1000) + days * 86_400;
}

function backOff(tries: number): Promise<void> {
  return sleep(Math.random() * 10 * 2 ** tries);
}
