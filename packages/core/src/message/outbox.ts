import type { EventBus } from "../events/envelope.ts";
import { requireText } from "../storage/results.ts";
import { type RowServices, updateMessage } from "./lifecycle.ts";
import type { MessageRow } from "./message-row.ts";
import type { MessageServices } from "./services.ts";

export type OutboxServices = RowServices & Pick<MessageServices, "results" | "telemetry"> & { bus: EventBus };

/** Publishes what a row owes, and only then strikes it off. A crash between the two makes a repeat, never a loss. */
export async function settleMessage(known: MessageRow, services: OutboxServices): Promise<void> {
  const { messageId, owed } = known;
  for (const { detailType, key } of owed)
    await services.bus.publish(detailType, await requireText(services.results, key));
  const published = new Set(owed.map(({ key }) => key));
  await updateMessage(
    messageId,
    known,
    (row) => {
      const stillOwed = row?.owed.filter(({ key }) => !published.has(key)) ?? [];
      return row && stillOwed.length < row.owed.length ? { ...row, owed: stillOwed } : undefined;
    },
    services,
  );
  services.telemetry.info("Message announced", { messageId });
}
