import type { musicEvents } from "../events/music-events.ts";
import { stableId } from "../ids.ts";
import { strictJson } from "../text.ts";
import { type Owed, type TaskRow, viewOf } from "./task-row.ts";
import { wakeText } from "./texts.ts";

type DetailType = keyof typeof musicEvents;

const completionTypes = {
  succeeded: "Music Task Succeeded",
  failed: "Music Task Failed",
  cancelled: "Music Task Cancelled",
} as const;

export function completionEvent(row: TaskRow & { state: keyof typeof completionTypes }): Owed {
  const { delivery, ...task } = viewOf(row);
  return owedEvent(row, completionTypes[row.state], { ...task, wake: wakeText(task) });
}

export function deliveryEvent(row: TaskRow, reason: string): Owed {
  const { taskId, model, tracks, context, expiresAt } = viewOf(row);
  const fields = { taskId, model, tracks, context, expiresAt, reason, text: "Here is your music." };
  return owedEvent(row, "Music Delivery Requested", fields);
}

function owedEvent(row: TaskRow, detailType: DetailType, fields: object): Owed {
  const eventId = stableId(row.taskId, row.createdAt, detailType, row.deliveryRequests.length);
  return { type: "event", id: eventId, detailType, detail: strictJson({ schemaVersion: 1, eventId, ...fields }) };
}
