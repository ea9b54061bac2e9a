import { type SettleServices, sendOwed } from "@mediabus/core/music/settle";
import { TaskRow } from "@mediabus/core/music/task-row";
import { eventBus } from "../aws/event-bus.ts";
import { setting } from "../aws/settings.ts";
import { executions } from "./executions.ts";
import { taskStore } from "./task-table.ts";

export const settleServices: SettleServices = { tasks: taskStore, bus: eventBus(setting("BUS_NAME")), executions };

/** Goes by the row as it is now, so that a stream record that comes late or twice repeats nothing. */
export async function settleTask(image: Record<string, unknown>): Promise<void> {
  const task = await taskStore.get(TaskRow.shape.taskId.parse(image.taskId));
  if (task) await sendOwed(task, settleServices);
}
