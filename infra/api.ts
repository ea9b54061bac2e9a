import { keyUses } from "@mediabus/core/chain/key-names";
import { deleteObjects, readObjects, writeObjects } from "./buckets.ts";
import { eraseMessages } from "./erasing.ts";
import { defineFunction, type Lambda } from "./function.ts";
import { allow, type Statement } from "./policy.ts";
import { sendTo } from "./queues.ts";
import type { Stack } from "./stack.ts";
import { changeRows, deleteRows, query } from "./tables.ts";
import { manageWebhooks } from "./webhooks.ts";

export function defineApi(stack: Stack): Lambda {
  const { messages, tasks, accessKeys } = stack;
  return defineFunction(stack, "api", {
    description: "The music tool, keys to the HTTP API, and inspection, repair and erasing of messages and tasks",
    // A music call with no session waits for its track.
    timeoutSeconds: 900,
    // It tells callers which providers have a key, and may read none.
    keyUses,
    grants: [
      runOperations(stack),
      query(messages, "recent"),
      query(tasks, "byState"),
      changeRows(accessKeys),
      allow(["dynamodb:Scan"], [accessKeys.arn]),
    ],
  });
}

/** What the operations need for one tenant, which is all that the `http` function asks of them. */
export function runOperations(stack: Stack): Statement[] {
  const { inbox, results, uploads, messages, tasks, usage } = stack;
  return [
    changeRows(messages, tasks),
    query(messages, "bySession", "byTenant"),
    query(tasks, "bySession", "byTenant"),
    query(usage),
    sendTo(uploads),
    ...readObjects(inbox, "attachments"),
    writeObjects(results, "work/reference-images"),
    ...eraseMessages(stack),
    deleteObjects(results, "tracks"),
    deleteRows(tasks),
    ...manageWebhooks(stack),
  ];
}
