import { keyUses } from "@mediabus/core/chain/key-names";
import { inbox, readObjects, results, writeObjects } from "./buckets.ts";
import { timeoutSeconds } from "./fleet.ts";
import { defineFunction } from "./function.ts";
import { sendTo, uploads } from "./queues.ts";
import { changeRows, messages, query, tasks, usage } from "./tables.ts";

export const api = defineFunction("api", {
  description: "The music tool, and inspection and repair of messages and tasks",
  timeoutSeconds: timeoutSeconds.api,
  // It tells callers which providers have a key, and may read none.
  keyUses,
  grants: [
    changeRows(messages, tasks),
    query(messages, "recent"),
    query(tasks, "byState", "bySession"),
    query(usage),
    sendTo(uploads),
    readObjects(inbox, "attachments"),
    writeObjects(results, "work"),
  ],
});
