import { answerCall } from "@mediabus/core/api/answer";
import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { messageOperations } from "@mediabus/core/message/operations";
import { usageOperations } from "@mediabus/core/usage/report";
import { catalog } from "@mediabus/runtime/catalog";
import type { Context } from "aws-lambda";
import { endOf, setting } from "../aws/settings.ts";
import { usageTable } from "../aws/usage-table.ts";
import { recentMessages } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { musicOperations } from "../music/api-services.ts";

/** A plan knows which keys the workers have, but not which programs were added to their image. */
const environment = { catalog, keyNames: new Set(setting("KEY_NAMES")), clis: [] };
const operations = messageOperations({ ...messageServices, recentMessages, environment });

export function handler(call: unknown, context: Context): Promise<ApiAnswer> {
  return answerCall(call, { ...musicOperations(endOf(context)), ...operations, ...usageOperations(usageTable) });
}
