import { keyOperations } from "@mediabus/core/api/access-keys";
import { answerCall } from "@mediabus/core/api/answer";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { eraseOperations } from "@mediabus/core/erase/operation";
import { messageOperations } from "@mediabus/core/message/operations";
import { usageOperations } from "@mediabus/core/usage/report";
import { catalog } from "@mediabus/runtime/catalog";
import type { Context } from "aws-lambda";
import { endOf, setting } from "../aws/settings.ts";
import { usageTable } from "../aws/usage-table.ts";
import { eraser } from "../erase/eraser.ts";
import { keyTable } from "../http/key-table.ts";
import { inbox } from "../messages/inbox.ts";
import { messageIndex } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { musicOperations } from "../music/api-services.ts";
import { taskIndex, taskStore } from "../music/task-table.ts";

/** A plan knows which keys the workers have, but not which programs were added to their image. */
const environment = { catalog, keyNames: new Set(setting("KEY_NAMES")), clis: [] };
const operations = {
  ...messageOperations({ ...messageServices, messageIndex, environment }),
  ...eraseOperations({ ...messageServices, messageIndex, tasks: taskStore, taskIndex, catalog, inbox, eraser }),
  ...keyOperations(keyTable, messageServices.now),
};

export function handler(call: unknown, context: Context): Promise<ApiAnswer> {
  return answerCall(call, { ...musicOperations(endOf(context)), ...operations, ...usageOperations(usageTable) });
}
