import type { Stack } from "./stack.ts";

/** Every function is told where everything is. Its role decides what it may touch. */
export function settingsOf(stack: Stack): Record<string, $util.Input<string>> {
  return {
    MEDIABUS_STAGE: stack.stage,
    MEDIABUS_INBOX_BUCKET: stack.inbox.name,
    MEDIABUS_RESULTS_BUCKET: stack.results.name,
    MEDIABUS_MESSAGES_TABLE: stack.messages.name,
    MEDIABUS_JOBS_TABLE: stack.jobs.name,
    MEDIABUS_SLOTS_TABLE: stack.slots.name,
    MEDIABUS_MEMOS_TABLE: stack.memos.name,
    MEDIABUS_TASKS_TABLE: stack.tasks.name,
    MEDIABUS_USAGE_TABLE: stack.usage.name,
    MEDIABUS_KEYS_TABLE: stack.accessKeys.name,
    MEDIABUS_WEBHOOKS_TABLE: stack.webhooks.name,
    ...(stack.webhookQueue && { MEDIABUS_WEBHOOKS_QUEUE_URL: stack.webhookQueue.url }),
    MEDIABUS_UPLOADS_QUEUE_URL: stack.uploads.url,
    MEDIABUS_DOWNLOADS_QUEUE_URL: stack.downloads.url,
    ...Object.fromEntries(
      Object.entries(stack.jobQueues).map(([kind, { url }]) => [`MEDIABUS_${kind.toUpperCase()}_QUEUE_URL`, url]),
    ),
    MEDIABUS_BUS_NAME: stack.bus.name,
    MEDIABUS_STATE_MACHINE_ARN: stack.machineArn,
    MEDIABUS_KEY_PREFIX: stack.keys.prefix,
    // This wins over the image's own, and Tesseract reads where PP-OCR's models are not found.
    ...(stack.ocr === "tesseract" && { MEDIABUS_OCR_MODELS_PATH: "/left-out" }),
  };
}
