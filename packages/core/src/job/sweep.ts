import { rejectMessage, resendJobs } from "../intake/start.ts";
import { isOverdue, updateMessage } from "../message/lifecycle.ts";
import { arrivalOf, isActive, type MessageRow } from "../message/message-row.ts";
import { announceMessage, type OutboxServices } from "../message/outbox.ts";
import type { MessageServices } from "../message/services.ts";
import { sweepRow } from "../storage/due.ts";
import { deadlineVerdict } from "../verdict.ts";
import { closeOverdue } from "./advance.ts";

export async function sweepMessage(
  messageId: string,
  services: MessageServices & OutboxServices,
  erase?: (row: MessageRow) => Promise<void>,
): Promise<void> {
  await sweepRow(
    await services.messages.get(messageId),
    {
      isOverdue: (row) => isActive(row) && isOverdue(row, services),
      close: (row) =>
        row.state === "queued"
          ? rejectMessage(row, row, { why: deadlineVerdict }, services)
          : closeOverdue(row, services),
      sendOwed: (row) => announceMessage(row, services),
      nudge: async (row) => (row.erasedAt ? erase?.(row) : queueAgain(row, services)),
    },
    services,
  );
}

async function queueAgain(row: MessageRow, services: MessageServices): Promise<void> {
  const { messageId } = row;
  services.telemetry.warn("Message shows no progress, so its work is queued again", { messageId });
  if (row.state === "queued") await services.queues.sendArrival(arrivalOf(row));
  else await resendJobs(row, services);
  await updateMessage(messageId, row, (latest) => (latest && isActive(latest) ? latest : undefined), services);
}
