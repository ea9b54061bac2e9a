import { deleteObjects, readObjects, writeObjects } from "./buckets.ts";
import { allow, type Statement } from "./policy.ts";
import type { Stack } from "./stack.ts";
import { deleteRows, query } from "./tables.ts";

/** For the functions that begin an erasure, and the sweeper, which finishes it. No other function may delete an upload. */
export function eraseMessages({ inbox, results, jobs, memos }: Stack): Statement[] {
  return [
    ...readObjects(inbox, "messages", "attachments"),
    deleteObjects(inbox, "uploads", "messages", "attachments", "urls"),
    ...readObjects(results, "results"),
    writeObjects(results, "results"),
    deleteObjects(results, "results", "work"),
    query(jobs),
    query(memos, "early"),
    allow(["dynamodb:GetItem"], [memos.arn]),
    deleteRows(jobs, memos),
  ];
}
