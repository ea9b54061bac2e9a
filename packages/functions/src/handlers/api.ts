import type { ApiAnswer } from "@mediabus/core/api/envelope";
import { answerCall } from "@mediabus/core/operations/answer";
import { keyOperations } from "@mediabus/core/operations/keys";
import type { Context } from "aws-lambda";
import { operationsUntil } from "../api/operations.ts";
import { endOf } from "../aws/settings.ts";
import { keyTable } from "../http/key-table.ts";

export function handler(call: unknown, context: Context): Promise<ApiAnswer> {
  return answerCall(call, { ...operationsUntil(endOf(context)), ...keyOperations(keyTable, Date.now) });
}
