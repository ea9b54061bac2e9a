import { isActive } from "../events/music-task.ts";
import { Failure } from "../failure.ts";
import type { DeliveryOutcome } from "./arguments.ts";
import { deliveryEvent } from "./owed-events.ts";
import type { TaskRow } from "./task-row.ts";

/** A poster that always fails, and says so, must not loop for ever. */
const maxDeliveryRequests = 5;

/** What a report changes, if anything. Only `failed` asks for a delivery again, and once for each `reportId`. */
export function deliveryReported(task: TaskRow, outcome: DeliveryOutcome, reportId: string): TaskRow | undefined {
  if (isActive(task)) throw new Failure("badRequest", "The task has not ended. Report its delivery after its event.");
  if (!task.delivery || task.delivery === "delivered") return undefined;
  if (outcome === "delivered") return { ...task, delivery: "delivered", deliveryDueAt: undefined };
  if (outcome === "private" && task.delivery === "requested") return undefined;
  if (task.deliveryRequests.includes(reportId)) return undefined;
  if (task.deliveryRequests.length < maxDeliveryRequests) return deliveryRequested(task, outcome, reportId);
  const message = `Delivery has been requested ${maxDeliveryRequests} times. Take the tracks from get_task instead.`;
  throw new Failure("rateLimit", message);
}

export function deliveryRequested(task: TaskRow, reason: string, reportId: string): TaskRow {
  return {
    ...task,
    delivery: "requested",
    deliveryDueAt: undefined,
    deliveryRequests: [...task.deliveryRequests, reportId],
    owed: [...task.owed, deliveryEvent(task, reason)],
  };
}
