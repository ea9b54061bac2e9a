import type { MessageSummary } from "../api/message-operations.ts";
import type { ChainEnvironment } from "../chain/entry.ts";
import { Failure } from "../failure.ts";
import { describePlan } from "../intake/plan.ts";
import { type FindServices, findMessage, findMessages, shownSessionKey } from "../message/find.ts";
import { nextRun, updateMessage } from "../message/lifecycle.ts";
import { arrivalOf, isActive, type MessageRow } from "../message/message-row.ts";
import type { MessageServices } from "../message/services.ts";
import { confined, isOwn } from "./confine.ts";
import type { Caller, Operations } from "./table.ts";

export interface MessageApiServices extends MessageServices, FindServices {
  environment: ChainEnvironment;
}

type Names = "get_message" | "retry_message" | "list_messages" | "plan_message";

export function messageOperations(services: MessageApiServices): Operations<Names> {
  const answer = (row: MessageRow) => {
    const details = summaryOf(row, services);
    return { text: lineOf(details), details };
  };
  return {
    get_message: async ({ messageId }, caller) => answer(await ownMessage(messageId, caller, services)),
    retry_message: async ({ messageId }, caller) =>
      answer(await retry(await ownMessage(messageId, caller, services), caller, services)),
    async list_messages(query, caller) {
      const { rows, cursor } = await findMessages(confined(query, caller), services);
      const messages = rows.map((row) => summaryOf(row, services));
      return { text: messages.map(lineOf).join("\n") || "There are no messages.", details: { messages, cursor } };
    },
    async plan_message({ attachments, activeModel, ...chat }, { tenant }) {
      const content = {
        activeModel,
        context: { ...chat, tenant, metadata: {} },
        attachments: attachments.map((file, index) => ({ ...file, index, origin: "path" as const })),
      };
      return { text: "Nothing was sent.", details: describePlan(content, services.config, services.environment) };
    },
  };
}

export async function ownMessage(
  messageId: string,
  caller: Caller,
  services: Pick<MessageServices, "messages">,
): Promise<MessageRow> {
  const row = await findMessage(messageId, services);
  if (!row || row.erasedAt || !isOwn(row, caller)) throw noSuchMessage();
  return row;
}

export function noSuchMessage(): Failure {
  return new Failure("notFound", "There is no such message. A new upload takes a moment to appear.");
}

/** Begins the next run, which ingest plans afresh. A message that is still at work is left to finish. */
async function retry(known: MessageRow, caller: Caller, services: MessageServices): Promise<MessageRow> {
  const { requestId } = caller;
  const { before, after } = await updateMessage(
    known.messageId,
    known,
    (row) => {
      if (!row || row.erasedAt || isActive(row) || (requestId && row.retryRequestId === requestId)) return undefined;
      caller.beforeNewWork?.();
      return { ...nextRun(row, services), retryRequestId: requestId };
    },
    services,
  );
  const row = after ?? before ?? known;
  if (row.state === "queued") await services.queues.sendArrival(arrivalOf(row));
  return row;
}

export function summaryOf(row: MessageRow, { results }: Pick<MessageServices, "results">): MessageSummary {
  const { messageId, run, state, input, tenant, createdAt, statusLine, outcome, resultKey, jobCount, openJobs } = row;
  const progress = { done: jobCount - openJobs.length, total: jobCount };
  const resultUri = resultKey && results.uriOf(resultKey);
  const sessionKey = row.sessionKey && shownSessionKey(row.sessionKey);
  return { messageId, run, state, outcome, input, sessionKey, tenant, createdAt, progress, statusLine, resultUri };
}

function lineOf({ messageId, run, state, statusLine }: MessageSummary): string {
  return `Message ${messageId}, run ${run}: ${statusLine ?? state}`;
}
