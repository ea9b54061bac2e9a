import { results } from "../aws/s3-result-store.ts";
import { deployedConfig } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";
import { usageTable } from "../aws/usage-table.ts";
import { messageTable } from "./message-table.ts";

/** What the outbox needs. It is kept apart from the rest so that its bundle carries no SQS client. */
export const rowServices = {
  config: deployedConfig(),
  messages: messageTable,
  results,
  ledger: usageTable,
  telemetry,
  now: (): number => Date.now(),
};
