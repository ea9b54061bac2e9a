import { keyUses } from "@mediabus/core/chain/key-names";
import { deleteObjects, inbox, readObjects, results, writeObjects } from "./buckets.ts";
import { eraseMessages } from "./erasing.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineFunction } from "./function.ts";
import { sendTo, uploads } from "./queues.ts";
import { changeRows, deleteRows, messages, query, tasks, usage } from "./tables.ts";

export const api = defineFunction("api", {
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
    eraseMessages,
    deleteObjects(results, "tracks"),
    deleteRows(tasks),
  ],
});
