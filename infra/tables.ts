import { allow, arnsOf, type Statement } from "./policy.ts";
import type { Scope } from "./scope.ts";
import { overlay } from "./transform.ts";

export type Tables = Record<
  "messages" | "jobs" | "slots" | "memos" | "tasks" | "usage" | "accessKeys" | "webhooks",
  sst.aws.Dynamo
>;

/** Sparse: it holds only the rows that owe an event or have a deadline, for the sweeper. */
const due = { hashKey: "due", rangeKey: "dueAt", projection: "keys-only" } as const;

const byAge = (hashKey: string) => ({ hashKey, rangeKey: "createdAt", projection: "keys-only" }) as const;

export function defineTables(scope: Scope): Tables {
  return {
    messages: defineTable(scope, "Messages", {
      fields: {
        messageId: "string",
        due: "string",
        dueAt: "string",
        recent: "string",
        sessionKey: "string",
        tenantShard: "string",
        createdAt: "string",
      },
      primaryIndex: { hashKey: "messageId" },
      globalIndexes: { due, recent: byAge("recent"), bySession: byAge("sessionKey"), byTenant: byAge("tenantShard") },
      stream: "new-image",
    }),
    jobs: defineTable(scope, "Jobs", {
      fields: { messageId: "string", jobId: "string" },
      primaryIndex: { hashKey: "messageId", rangeKey: "jobId" },
    }),
    slots: defineTable(scope, "Slots", {
      fields: { owner: "string", place: "string" },
      primaryIndex: { hashKey: "owner", rangeKey: "place" },
    }),
    memos: defineTable(scope, "Memos", {
      fields: { memoKey: "string", ttl: "number", model: "string" },
      primaryIndex: { hashKey: "memoKey" },
      // Only the first release's memos have a `model`. No job names them, so erasing finds them by their expiry.
      globalIndexes: { early: { hashKey: "ttl", rangeKey: "model", projection: "keys-only" } },
    }),
    tasks: defineTable(scope, "MusicTasks", {
      fields: {
        taskId: "string",
        due: "string",
        dueAt: "string",
        state: "string",
        sessionKey: "string",
        tenant: "string",
        createdAt: "string",
      },
      primaryIndex: { hashKey: "taskId" },
      globalIndexes: {
        due,
        byState: byAge("state"),
        bySession: byAge("sessionKey"),
        byTenant: byAge("tenant"),
      },
      stream: "new-image",
    }),
    usage: defineTable(scope, "Usage", {
      fields: { usageKey: "string", day: "string" },
      primaryIndex: { hashKey: "usageKey", rangeKey: "day" },
    }),
    // With or without their options, so that turning one off for a while loses nothing.
    accessKeys: defineTable(scope, "Keys", { fields: { id: "string" }, primaryIndex: { hashKey: "id" } }),
    webhooks: defineTable(scope, "Webhooks", {
      fields: { owner: "string", id: "string" },
      primaryIndex: { hashKey: "owner", rangeKey: "id" },
    }),
  };
}

/** SST turns on point-in-time recovery for every table. */
function defineTable(scope: Scope, name: string, args: sst.aws.DynamoArgs): sst.aws.Dynamo {
  const { kmsKey, transform } = scope.options;
  const table = overlay(kmsKey ? { serverSideEncryption: { enabled: true, kmsKeyArn: kmsKey } } : {}, transform.table);
  return new sst.aws.Dynamo(
    scope.id(name),
    { ...args, ttl: "ttl", deletionProtection: scope.keepsData, transform: { table } },
    scope.child(),
  );
}

/** A charge is one transaction: a put of its receipt, and an update of a day's sums. */
export function addCharges(usage: sst.aws.Dynamo): Statement {
  return allow(["dynamodb:PutItem", "dynamodb:UpdateItem"], [usage.arn]);
}

export function checkBudgets(usage: sst.aws.Dynamo): Statement {
  return allow(["dynamodb:BatchGetItem"], [usage.arn]);
}

/** Every change to a row is a read and a conditional put. */
export function changeRows(...tables: sst.aws.Dynamo[]): Statement {
  return allow(["dynamodb:GetItem", "dynamodb:PutItem"], arnsOf(tables));
}

export function deleteRows(...tables: sst.aws.Dynamo[]): Statement {
  return allow(["dynamodb:DeleteItem"], arnsOf(tables));
}

/** Of the named indexes or, with none, of the table itself. */
export function query(table: sst.aws.Dynamo, ...indexes: string[]): Statement {
  const indexArns = indexes.map((index) => $interpolate`${table.arn}/index/${index}`);
  return allow(["dynamodb:Query"], indexes.length > 0 ? indexArns : [table.arn]);
}
