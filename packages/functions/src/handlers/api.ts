import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { answerCall } from "@mediabus/core/operations/answer";
import { keyOperations } from "@mediabus/core/operations/keys";
import type { Context } from "aws-lambda";
import { operations } from "../api/operations.ts";
import { endOf } from "../aws/settings.ts";
import { keyTable } from "../http/key-table.ts";
import { musicOperations } from "../music/api-services.ts";

export function handler(call: unknown, context: Context): Promise<ApiAnswer> {
  return answerCall(call, { ...musicOperations(endOf(context)), ...operations, ...keyOperations(keyTable, Date.now) });
}
