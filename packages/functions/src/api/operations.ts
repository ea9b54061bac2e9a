import type { ChainEnvironment } from "@mediabus/core/chain/entry";
import { eraseOperations } from "@mediabus/core/operations/erase";
import { messageOperations } from "@mediabus/core/operations/messages";
import { usageOperations } from "@mediabus/core/operations/usage";
import { catalog } from "@mediabus/runtime/catalog";
import { setting } from "../aws/settings.ts";
import { usageTable } from "../aws/usage-table.ts";
import { eraser } from "../erase/eraser.ts";
import { inbox } from "../messages/inbox.ts";
import { messageIndex } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { taskIndex, taskStore } from "../music/task-table.ts";

/** A plan knows which keys the workers have, but not which programs were added to their image. */
export const environment: ChainEnvironment = { catalog, keyNames: new Set(setting("KEY_NAMES")), clis: [] };

/** Those that the `api` and `http` functions have alike. */
export const operations = {
  ...messageOperations({ ...messageServices, messageIndex, environment }),
  ...eraseOperations({ ...messageServices, messageIndex, tasks: taskStore, taskIndex, catalog, inbox, eraser }),
  ...usageOperations(usageTable),
};
