import type { EventBus } from "../events/envelope.ts";
import { sendOwed } from "../storage/due.ts";
import { requireText } from "../storage/results.ts";
import type { Ledger } from "../usage/ledger.ts";
import { type RowServices, updateMessage } from "./lifecycle.ts";
import type { MessageRow } from "./message-row.ts";
import { erasePasswordIfEnded } from "./password.ts";
import type { MessageServices, Remover } from "./services.ts";
import { countMessage } from "./tally.ts";

export type OutboxServices = RowServices &
  Pick<MessageServices, "results" | "telemetry"> & { bus: EventBus; ledger: Ledger; eraser: Pick<Remover, "result"> };

export async function announceMessage(message: MessageRow, services: OutboxServices): Promise<void> {
  const { messageId } = message;
  await erasePasswordIfEnded(message, services.eraser);
  const counted = await countMessage(message, services.ledger);
  await sendOwed(message, {
    update: (known, change) =>
      updateMessage(messageId, known, (row) => row && change({ ...row, ...counted }), services),
    idOf: ({ key }) => key,
    send: async ({ detailType, key }) =>
      services.bus.publish(detailType, await requireText(services.results, key), key),
  }).catch(async (error) => {
    // The stream may bring a row whose events have been erased since.
    if (!(await services.messages.get(messageId))?.erasedAt) throw error;
  });
  services.telemetry.info("Message announced", { messageId });
}
