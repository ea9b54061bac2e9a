import { keyUses } from "@mediabus/core/chain/key-names";
import { deleteObjects, readObjects, writeObjects } from "./buckets.ts";
import { eraseMessages } from "./erasing.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineFunction, type Lambda } from "./function.ts";
import { sendTo } from "./queues.ts";
import type { Stack } from "./stack.ts";
import { changeRows, deleteRows, query } from "./tables.ts";

export function defineApi(stack: Stack): Lambda {
  const { inbox, results, uploads, messages, tasks, usage } = stack;
  return defineFunction(stack, "api", {
    description: "The music tool, and inspection, repair and erasing of messages and tasks",
    timeoutSeconds: timeoutSeconds.api,
    // It tells callers which providers have a key, and may read none.
    keyUses,
    grants: [
      changeRows(messages, tasks),
      query(messages, "recent", "bySession", "byTenant"),
      query(tasks, "byState", "bySession", "byTenant"),
      query(usage),
      sendTo(uploads),
      readObjects(inbox, "attachments"),
      writeObjects(results, "work"),
      eraseMessages(stack),
      deleteObjects(results, "tracks"),
      deleteRows(tasks),
    ],
  });
}
