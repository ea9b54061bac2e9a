import type { MessageServices } from "@mediabus/core/message/services";
import type { Ledger } from "@mediabus/core/usage/ledger";
import { jobTable } from "./job-table.ts";
import { queues } from "./queues.ts";
import { rowServices } from "./row-services.ts";

export const messageServices: MessageServices & { ledger: Ledger } = { ...rowServices, jobs: jobTable, queues };
