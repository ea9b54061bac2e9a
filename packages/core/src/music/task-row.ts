import * as z from "zod";
import { isActive, MusicTask, Settings, TaskContext } from "../events/music-task.ts";
import { dueAttributes, dueFields } from "../storage/due.ts";
import { storedRow, type Table, type UpdateRow, update } from "../storage/table.ts";
import { Charge } from "../usage/ledger.ts";
import { Price } from "../usage/price.ts";

/** A reference image that was checked, at a place where it cannot change. */
export const PinnedImage = z.object({
  uri: z.string(),
  versionId: z.string().optional(),
  contentType: z.string(),
  bytes: z.number(),
});
export type PinnedImage = z.infer<typeof PinnedImage>;

const MusicRequest = z.object({
  prompt: z.string(),
  model: z.string().optional(),
  lyrics: z.string().optional(),
  instrumental: z.boolean().optional(),
  images: z.array(PinnedImage),
  imagesId: z.string().optional(),
  durationSeconds: z.number().optional(),
  format: z.string().optional(),
  filename: z.string().optional(),
  timeoutMs: z.number().optional(),
});
export type MusicRequest = z.infer<typeof MusicRequest>;

/** It has either `settings` or `skip`. */
const Candidate = z.object({ model: z.string(), settings: Settings.optional(), skip: MusicTask.shape.error });
export type Candidate = z.infer<typeof Candidate>;

/** An event is kept as the very text to publish, so that every repeat has the same bytes. */
const Owed = z.discriminatedUnion("type", [
  z.object({ type: z.literal("execution"), id: z.string() }),
  z.object({ type: z.literal("event"), id: z.string(), detailType: z.string(), detail: z.string() }),
  z.object({ type: z.literal("charge"), id: z.string(), charge: Charge }),
]);
export type Owed = z.infer<typeof Owed>;

/** The record of a paid request, made before it is sent. */
const Sent = z.object({
  /** Tells one sender from another, and is the job's id on a server that lets us choose it. */
  id: z.string(),
  startedAt: z.number(),
  deadline: z.number(),
  /** The sender moves this on for as long as it lives. */
  leaseUntil: z.number(),
  job: z.string().optional(),
  /** On record, so that whoever ends the request can charge for it. `model` is its name in the ledger. */
  pricing: z.object({ price: Price, model: z.string() }).optional(),
});
export type Sent = z.infer<typeof Sent>;

export const TaskRow = z.object({
  ...storedRow,
  ...dueAttributes,
  ...MusicTask.omit({ prompt: true }).shape,
  /** `metadata` is JSON text, since a table cannot hold every JSON value as it is. */
  context: TaskContext.extend({ metadata: z.string() }),
  tenant: z.string().optional(),
  sessionKey: z.string().optional(),
  request: MusicRequest,
  /** Those still to try. */
  candidates: z.array(Candidate),
  sent: Sent.optional(),
  deadlineAt: z.string(),
  owed: z.array(Owed),
  deliveryDueAt: z.string().optional(),
  /** What led to each `Music Delivery Requested` so far. */
  deliveryRequests: z.array(z.string()),
  /** From then on the task counts as gone. `erasing` is set until all of it has been removed. */
  erasedAt: z.number().optional(),
  erasing: z.literal(true).optional(),
});
export type TaskRow = z.infer<typeof TaskRow>;

/**
 * A session's lock, kept among the tasks. It is held for as long as the task that it names is active, so the one write
 * that ends a task also frees its session, and can free no other.
 */
export const SessionRow = z.object({ ...storedRow, taskId: z.string(), holder: z.string(), takenAt: z.string() });
export type SessionRow = z.infer<typeof SessionRow>;

export type TaskTable = Table<TaskRow, string>;

/** What any change to a task takes. */
export interface TaskServices {
  tasks: TaskTable;
  now(): number;
}

/** The time that the outbox has to send what is owed before the sweeper does. */
const outboxGraceMs = 30_000;

export function viewOf(task: TaskRow): MusicTask {
  const context = { ...task.context, metadata: JSON.parse(task.context.metadata) };
  return MusicTask.parse({ ...task, prompt: task.request.prompt, context });
}

/** Keeps a row on the `due` index for as long as the outbox or the sweeper has something to do for it. */
export function scheduled(task: TaskRow, now: number): TaskRow {
  const watchedFrom = isActive(task) ? task.createdAt : task.deliveryDueAt;
  const idleDueAt = watchedFrom === undefined ? undefined : Date.parse(watchedFrom);
  return { ...task, ...dueFields(task.taskId, task, task.owed.length > 0 ? now + outboxGraceMs : idleDueAt) };
}

/** The one way that a stored task changes. */
export function taskUpdater({ tasks, now }: TaskServices): UpdateRow<TaskRow> {
  return (known, change) =>
    update(tasks, known.taskId, known, (task) => {
      const changed = task && change(task);
      return changed && scheduled(changed, now());
    });
}

/** Gives the task as it then is, also where `change` declined. */
export async function changeTask(
  known: TaskRow,
  change: (task: TaskRow) => TaskRow | undefined,
  services: TaskServices,
): Promise<TaskRow> {
  const { before, after } = await taskUpdater(services)(known, change);
  const task = after ?? before;
  if (!task) throw new Error("The task's row was deleted while it was being changed.");
  return task;
}
