import { sweepOrErase } from "@mediabus/core/erase/sweep";
import { migrateMessage } from "@mediabus/core/message/migrate";
import { sweepTask } from "@mediabus/core/music/sweep";
import { catalog } from "@mediabus/runtime/catalog";
import { dueKeys } from "../aws/dynamo-table.ts";
import { sweepEach } from "../aws/sweep-each.ts";
import { telemetry } from "../aws/telemetry.ts";
import { eraser } from "../erase/eraser.ts";
import { inbox } from "../messages/inbox.ts";
import { dueMessageIds, unmigratedMessageIds } from "../messages/message-table.ts";
import { messageServices } from "../messages/services.ts";
import { taskOutboxServices } from "../music/outbox.ts";
import { tasksTableName } from "../music/task-table.ts";
import { trackStore } from "../music/track-store.ts";

const forMessages = { ...messageServices, inbox, eraser, bus: taskOutboxServices.bus };
const forTasks = { ...taskOutboxServices, catalog, tracks: trackStore, telemetry };

export async function handler(): Promise<void> {
  const sweeps = [
    sweepEach(dueMessageIds(), "messageId", (id) => sweepOrErase(id, forMessages)),
    sweepEach(dueKeys(tasksTableName, "taskId", Date.now()), "taskId", (id) => sweepTask(id, forTasks)),
    sweepEach(unmigratedMessageIds(), "messageId", (id) => migrateMessage(id, forMessages)),
  ];
  // Lambda freezes the process once this settles, so one sweep's failure must wait for the others.
  await Promise.allSettled(sweeps);
  await Promise.all(sweeps);
}
