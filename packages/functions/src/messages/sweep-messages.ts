import { errorFacts } from "@mediabus/core/error-facts";
import { sweepMessage } from "@mediabus/core/message/sweep";
import { eventBus } from "../aws/event-bus.ts";
import { setting } from "../aws/settings.ts";
import { dueMessageIds } from "./message-table.ts";
import { messageServices } from "./services.ts";

const services = { ...messageServices, bus: eventBus(setting("BUS_NAME")) };

const rowsAtOnce = 10;

/** A row that fails stays due for the next sweep, and holds up no other. */
export async function sweepMessages(): Promise<void> {
  const due = dueMessageIds();
  const sweeper = async (): Promise<void> => {
    for await (const messageId of due) {
      await sweepMessage(messageId, services).catch((error) => {
        services.telemetry.warn("A message could not be swept", { messageId, ...errorFacts(error) });
        services.telemetry.count("OverdueEvents");
      });
    }
  };
  await Promise.all(Array.from({ length: rowsAtOnce }, sweeper));
}
