import * as z from "zod";
import { eventSource } from "../events/envelope.ts";
import type { Remover } from "../message/services.ts";
import type { TaskTable } from "../music/task-row.ts";
import type { ResultStore } from "../storage/results.ts";
import { tenantKeyOf } from "../tenant.ts";

/** Stands for an event in a queue or a log. It holds no content, so erasing what `key` names is enough to drop it. */
export const KeptEvent = z.object({
  formatVersion: z.literal(1),
  eventId: z.string(),
  detailType: z.string(),
  /** Its tenant's key. */
  owner: z.string(),
  /** Of its detail, among the results. */
  key: z.string(),
  createdAt: z.string(),
});
export type KeptEvent = z.infer<typeof KeptEvent>;

const Heading = z.object({
  eventId: z.string(),
  taskId: z.string().optional(),
  context: z.object({ tenant: z.string().optional() }).optional(),
});

interface Stores {
  results: ResultStore;
  tasks: Pick<TaskTable, "get">;
  eraser: Pick<Remover, "result">;
  now(): number;
}

export function taskEventsFolder(taskId: string): string {
  return `work/${taskId}`;
}

/** Takes what a bus is given. An event of no tenant has nobody to be kept for. */
export async function keepEvent(
  [detailType, detail, storedAt]: [string, string, string?],
  { results, tasks, eraser, now }: Stores,
): Promise<KeptEvent | undefined> {
  const { eventId, taskId = "", context } = Heading.parse(JSON.parse(detail));
  if (!context?.tenant) return undefined;
  const key = storedAt ?? `${taskEventsFolder(taskId)}/${eventId}.json`;
  if (!storedAt) {
    await results.put(key, detail, "application/json");
    if ((await tasks.get(taskId))?.erasedAt) return void (await eraser.result(key));
  }
  const createdAt = new Date(now()).toISOString();
  return { formatVersion: 1, eventId, detailType, owner: tenantKeyOf(context.tenant), key, createdAt };
}

/** As the bus has it, on one line. Nothing once it has been erased. */
export async function eventJson(
  { detailType, key }: KeptEvent,
  results: Pick<ResultStore, "getText">,
): Promise<string | undefined> {
  const detail = await results.getText(key);
  return detail && `{"source":"${eventSource}","detail-type":${JSON.stringify(detailType)},"detail":${detail}}`;
}
