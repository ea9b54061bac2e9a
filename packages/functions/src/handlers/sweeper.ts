import { sweepMessage } from "@mediabus/core/message/sweep";
import { eventBus } from "../aws/event-bus.ts";
import { setting } from "../aws/settings.ts";
import { sweepEach } from "../aws/sweep-each.ts";
import { dueMessageIds } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { sweepTasks } from "../music/sweep-tasks.ts";

const services = { ...messageServices, bus: eventBus(setting("BUS_NAME")) };

export async function handler(): Promise<void> {
  const sweeps = [sweepEach(dueMessageIds(), "messageId", (id) => sweepMessage(id, services)), sweepTasks()];
  // Lambda freezes the process once this settles, so one sweep's failure must wait for the other.
  await Promise.allSettled(sweeps);
  await Promise.all(sweeps);
}
