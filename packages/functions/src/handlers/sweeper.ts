import { sweepMessage } from "@mediabus/core/message/sweep";
import { sweepTask } from "@mediabus/core/music/sweep";
import { catalog } from "@mediabus/runtime/catalog";
import { dueKeys } from "../aws/dynamo-table.ts";
import { sweepEach } from "../aws/sweep-each.ts";
import { telemetry } from "../aws/telemetry.ts";
import { dueMessageIds } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { taskOutboxServices } from "../music/outbox.ts";
import { tasksTableName } from "../music/task-table.ts";
import { trackStore } from "../music/track-store.ts";

const forMessages = { ...messageServices, bus: taskOutboxServices.bus };
const forTasks = { ...taskOutboxServices, catalog, tracks: trackStore, telemetry };

export async function handler(): Promise<void> {
  const sweeps = [
    sweepEach(dueMessageIds(), "messageId", (id) => sweepMessage(id, forMessages)),
    sweepEach(dueKeys(tasksTableName, "taskId", Date.now()), "taskId", (id) => sweepTask(id, forTasks)),
  ];
  // Lambda freezes the process once this settles, so one sweep's failure must wait for the other.
  await Promise.allSettled(sweeps);
  await Promise.all(sweeps);
}
