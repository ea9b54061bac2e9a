import type { Config } from "../config.ts";
import type { Input } from "../events/message-events.ts";
import { dueFields } from "../storage/due.ts";
import { type Draft, type Update, update } from "../storage/table.ts";
import { isActive, type MessageRow } from "./message-row.ts";
import type { MessageServices } from "./services.ts";

export type MessageDraft = Draft<MessageRow>;
export type RowServices = Pick<MessageServices, "config" | "messages" | "now">;

/** How long the outbox has before the sweeper sends an event in its place. */
const outboxGraceMs = { least: 10_000, most: 45_000 };
/** How long a message may show no progress before its jobs are sent again. */
const minStallMs = 45_000;

/** The fields that are new with each run. */
export function newRun(run: number, { config, now }: RowServices) {
  return {
    state: "queued",
    run,
    startedAt: new Date(now()).toISOString(),
    ttl: Math.floor(now() / 1000) + config.retentionDays * 86_400,
    openJobs: [],
    jobCount: 0,
    statusLine: undefined,
    resultKey: undefined,
  } satisfies Partial<MessageDraft>;
}

export function newMessage(messageId: string, input: Input, services: RowServices): MessageDraft {
  const run = newRun(1, services);
  return { formatVersion: 1, messageId, recent: "recent", createdAt: run.startedAt, input, owed: [], ...run };
}

export function deadlineOf({ startedAt }: MessageDraft, config: Config): number {
  return Date.parse(startedAt) + config.media.deadlineSeconds * 1000;
}

export function isOverdue(row: MessageRow, { config, now }: Pick<MessageServices, "config" | "now">): boolean {
  return now() >= deadlineOf(row, config);
}

/** The one way to write a message. It keeps the row on the `due` index for as long as anything is owed. */
export function updateMessage(
  messageId: string,
  known: MessageRow | undefined,
  change: (row: MessageRow | undefined) => MessageDraft | undefined | Promise<MessageDraft | undefined>,
  services: RowServices,
): Promise<Update<MessageRow>> {
  return update(services.messages, messageId, known, async (row) => {
    const draft = await change(row);
    return draft && { ...draft, ...dueFields(draft, nextLook(draft, services)) };
  });
}

function nextLook(draft: MessageDraft, { config, now }: RowServices): number | undefined {
  if (draft.owed.length > 0) {
    // Moving a row on the index costs two writes, so a time that will do is kept.
    const planned = draft.dueAt ? Date.parse(draft.dueAt) : Infinity;
    return Math.min(Math.max(planned, now() + outboxGraceMs.least), now() + outboxGraceMs.most);
  }
  if (!isActive(draft)) return undefined;
  // The wait doubles with age, so that a backlog is not made longer by copies of what is merely queued.
  const stallMs = Math.max(minStallMs, now() - Date.parse(draft.startedAt));
  return Math.min(now() + stallMs, deadlineOf(draft, config));
}
