import type { WorkerServices } from "@mediabus/core/job/services";
import { toolsIn } from "@mediabus/core/tools";
import { createMediaReader } from "@mediabus/runtime/media-reader";
import { readKeys } from "../aws/keys.ts";
import { setting } from "../aws/settings.ts";
import { telemetry } from "../aws/telemetry.ts";
import { copyToDisk } from "./copy-to-disk.ts";
import { memoTable } from "./memo-table.ts";
import { messageServices } from "./services.ts";

export const workerServices: WorkerServices = {
  ...messageServices,
  leaseSeconds: setting("LEASE_SECONDS"),
  memos: memoTable,
  copyToDisk,
  reader: createMediaReader({
    tools: toolsIn(process.env),
    keys: readKeys,
    keyNames: setting("KEY_NAMES"),
    env: process.env,
    warn: telemetry.warn,
  }),
};
