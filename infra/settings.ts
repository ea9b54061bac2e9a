import { inbox, results } from "./buckets.ts";
import { bus } from "./bus.ts";
import { keyPrefix } from "./keys.ts";
import { downloads, jobQueues, uploads } from "./queues.ts";
import { arnOf, physicalName } from "./stage.ts";
import { jobs, memos, messages, slots, tasks, usage } from "./tables.ts";

export const machineName = physicalName("music");
/** Known ahead of the machine, which itself waits for its step function. */
export const machineArn = arnOf("states", `stateMachine:${machineName}`);

/** Every function is told where everything is. Its role decides what it may touch. */
export const settings = {
  MEDIABUS_STAGE: $app.stage,
  MEDIABUS_INBOX_BUCKET: inbox.name,
  MEDIABUS_RESULTS_BUCKET: results.name,
  MEDIABUS_MESSAGES_TABLE: messages.name,
  MEDIABUS_JOBS_TABLE: jobs.name,
  MEDIABUS_SLOTS_TABLE: slots.name,
  MEDIABUS_MEMOS_TABLE: memos.name,
  MEDIABUS_TASKS_TABLE: tasks.name,
  MEDIABUS_USAGE_TABLE: usage.name,
  MEDIABUS_UPLOADS_QUEUE_URL: uploads.url,
  MEDIABUS_DOWNLOADS_QUEUE_URL: downloads.url,
  ...Object.fromEntries(
    Object.entries(jobQueues).map(([kind, { url }]) => [`MEDIABUS_${kind.toUpperCase()}_QUEUE_URL`, url]),
  ),
  MEDIABUS_BUS_NAME: bus.name,
  MEDIABUS_STATE_MACHINE_ARN: machineArn,
  MEDIABUS_KEY_PREFIX: keyPrefix,
};
