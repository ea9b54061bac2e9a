import { deleteObjects, inbox, readObjects, results, writeObjects } from "./buckets.ts";
import { allow } from "./policy.ts";
import { deleteRows, jobs, memos, query } from "./tables.ts";

/** For the api, which begins an erasure, and the sweeper, which finishes it. No other function may delete an upload. */
export const eraseMessages = [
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
