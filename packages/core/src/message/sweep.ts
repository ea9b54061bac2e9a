import { deadlineVerdict } from "../verdict.ts";
import { closeOverdue, isOverdue } from "./advance.ts";
import { updateMessage } from "./lifecycle.ts";
import { arrivalOf, isActive } from "./message-row.ts";
import { type OutboxServices, settleMessage } from "./outbox.ts";
import type { MessageServices } from "./services.ts";
import { rejectMessage, resendJobs } from "./start.ts";

/** Does for a message on the `due` index whatever a lost stream record or queue message has left undone. */
export async function sweepMessage(messageId: string, services: MessageServices & OutboxServices): Promise<void> {
  const row = await services.messages.get(messageId);
  // The index lags behind the table.
  if (!row?.dueAt || Date.parse(row.dueAt) > services.now()) return;

  if (row.owed.length > 0) {
    services.telemetry.count("OverdueEvents");
    return settleMessage(row, services);
  }
  if (isOverdue(row, services)) {
    return row.state === "queued" ? rejectMessage(row, row, deadlineVerdict, services) : closeOverdue(row, services);
  }
  services.telemetry.warn("Message shows no progress, so its work is queued again", { messageId });
  if (row.state === "queued") await services.queues.sendArrival(arrivalOf(row));
  else await resendJobs(row, services);
  await updateMessage(messageId, row, (latest) => (latest && isActive(latest) ? latest : undefined), services);
}
