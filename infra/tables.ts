import { allow, type Statement } from "./policy.ts";
import { keepsData } from "./stage.ts";

const common = { ttl: "ttl", deletionProtection: keepsData };

/** Sparse: it holds only the rows that owe an event or have a deadline, for the sweeper. */
const due = { hashKey: "due", rangeKey: "dueAt", projection: "keys-only" } as const;

const byAge = (hashKey: string) => ({ hashKey, rangeKey: "createdAt", projection: "keys-only" }) as const;

// SST turns on point-in-time recovery for every table.
export const messages = new sst.aws.Dynamo("Messages", {
  ...common,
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
});

export const jobs = new sst.aws.Dynamo("Jobs", {
  ...common,
  fields: { messageId: "string", jobId: "string" },
  primaryIndex: { hashKey: "messageId", rangeKey: "jobId" },
});

export const slots = new sst.aws.Dynamo("Slots", {
  ...common,
  fields: { owner: "string", place: "string" },
  primaryIndex: { hashKey: "owner", rangeKey: "place" },
});

export const memos = new sst.aws.Dynamo("Memos", {
  ...common,
  fields: { memoKey: "string", ttl: "number", model: "string" },
  primaryIndex: { hashKey: "memoKey" },
  // Only the first release's memos have a `model`. No job names them, so erasing finds them by their expiry.
  globalIndexes: { early: { hashKey: "ttl", rangeKey: "model", projection: "keys-only" } },
});

export const tasks = new sst.aws.Dynamo("MusicTasks", {
  ...common,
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
});

export const usage = new sst.aws.Dynamo("Usage", {
  ...common,
  fields: { usageKey: "string", day: "string" },
  primaryIndex: { hashKey: "usageKey", rangeKey: "day" },
});

/** A charge is one transaction: a put of its receipt, and an update of a day's sums. */
export const addCharges = allow(["dynamodb:PutItem", "dynamodb:UpdateItem"], [usage.arn]);
export const checkBudgets = allow(["dynamodb:BatchGetItem"], [usage.arn]);

/** Every change to a row is a read and a conditional put. */
export function changeRows(...tables: sst.aws.Dynamo[]): Statement {
  return allow(
    ["dynamodb:GetItem", "dynamodb:PutItem"],
    tables.map(({ arn }) => arn),
  );
}

export function deleteRows(...tables: sst.aws.Dynamo[]): Statement {
  return allow(
    ["dynamodb:DeleteItem"],
    tables.map(({ arn }) => arn),
  );
}

/** Of the named indexes or, with none, of the table itself. */
export function query(table: sst.aws.Dynamo, ...indexes: string[]): Statement {
  const indexArns = indexes.map((index) => $interpolate`${table.arn}/index/${index}`);
  return allow(["dynamodb:Query"], indexes.length > 0 ? indexArns : [table.arn]);
}
