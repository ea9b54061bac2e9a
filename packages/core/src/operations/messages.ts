import { type Operation, parseArguments } from "../api/envelope.ts";
import {
  ListMessagesArguments,
  MessageArguments,
  type MessageList,
  type MessageSummary,
  PlanMessageArguments,
  type StackFeatures,
} from "../api/message-operations.ts";
import type { ChainEnvironment } from "../chain/entry.ts";
import { Failure } from "../failure.ts";
import { describePlan } from "../intake/plan.ts";
import { type FindServices, findMessages, shownSessionKey } from "../message/find.ts";
import { newRun, updateMessage } from "../message/lifecycle.ts";
import { arrivalOf, isActive, type MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";

export interface MessageApiServices extends MessageServices, FindServices {
  environment: ChainEnvironment;
}

export function messageOperations(services: MessageApiServices): Record<string, Operation> {
  const answer = (row: MessageRow) => {
    const details = summaryOf(row, services);
    return { text: lineOf(details), details };
  };
  return {
    async get_message(request) {
      return answer(await requireMessage(parseArguments(MessageArguments, request).messageId, services));
    },
    async retry_message(request) {
      return answer(await retry(parseArguments(MessageArguments, request).messageId, request.requestId, services));
    },
    async list_messages(request) {
      const page = await findMessages(parseArguments(ListMessagesArguments, request), services);
      const messages = page.rows.map((row) => summaryOf(row, services));
      const details: MessageList = { messages, cursor: page.cursor };
      return { text: messages.map(lineOf).join("\n") || "There are no messages.", details };
    },
    async list_features() {
      const details: StackFeatures = { features: ["privateUrls", "tenants"] };
      return { text: details.features.join(", "), details };
    },
    async plan_message(request) {
      const { attachments, activeModel, ...context } = parseArguments(PlanMessageArguments, request);
      const content = {
        activeModel,
        context: { ...context, metadata: {} },
        attachments: attachments.map(({ kind, ...file }, index) => ({
          ...file,
          capability: kind ?? file.capability,
          index,
          origin: "path" as const,
        })),
      };
      return { text: "Nothing was sent.", details: describePlan(content, services.config, services.environment) };
    },
  };
}

async function requireMessage(messageId: string, { messages }: MessageServices): Promise<MessageRow> {
  const row = await messages.get(messageId);
  if (!row || row.erasedAt)
    throw new Failure("notFound", "There is no such message. A new upload takes a moment to appear.");
  return row;
}

/** Begins the next run, which ingest plans afresh. A message that is still at work is left to finish. */
async function retry(messageId: string, requestId: string | undefined, services: MessageServices): Promise<MessageRow> {
  const known = await requireMessage(messageId, services);
  const { before, after } = await updateMessage(
    messageId,
    known,
    (row) => {
      if (!row || row.erasedAt || isActive(row) || (requestId && row.retryRequestId === requestId)) return undefined;
      return { ...row, ...newRun(row.run + 1, services), retryRequestId: requestId };
    },
    services,
  );
  const row = after ?? before ?? known;
  if (row.state === "queued") await services.queues.sendArrival(arrivalOf(row));
  return row;
}

export function summaryOf(row: MessageRow, { results }: Pick<MessageServices, "results">): MessageSummary {
  const { messageId, run, state, input, tenant, createdAt, statusLine, resultKey, jobCount, openJobs } = row;
  const progress = { done: jobCount - openJobs.length, total: jobCount };
  const resultUri = resultKey && results.uriOf(resultKey);
  const sessionKey = row.sessionKey && shownSessionKey(row.sessionKey);
  return { messageId, run, state, input, sessionKey, tenant, createdAt, progress, statusLine, resultUri };
}

function lineOf({ messageId, run, state, statusLine }: MessageSummary): string {
  return `Message ${messageId}, run ${run}: ${statusLine ?? state}`;
}
