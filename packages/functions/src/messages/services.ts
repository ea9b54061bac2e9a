import type { MessageServices } from "@mediabus/core/message/services";
import type { Ledger } from "@mediabus/core/usage/ledger";
import { jobTable } from "./job-table.ts";
import { queues } from "./queues.ts";
import { rowServices } from "./row-services.ts";
import { slotTable } from "./slot-table.ts";

export const messageServices: MessageServices & { ledger: Ledger } = {
  ...rowServices,
  jobs: jobTable,
  slots: slotTable,
  queues,
};
