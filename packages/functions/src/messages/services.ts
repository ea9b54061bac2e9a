import type { MessageServices } from "@mediabus/core/message/services";
import { jobTable } from "./job-table.ts";
import { queues } from "./queues.ts";
import { rowServices } from "./row-services.ts";

export const messageServices: MessageServices = { ...rowServices, jobs: jobTable, queues };
