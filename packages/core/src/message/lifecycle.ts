import type { Config } from "../config.ts";
import type { Input } from "../events/message-events.ts";
import { dueFields } from "../storage/due.ts";
import { shardOf } from "../storage/shards.ts";
import { type Unsaved, type Update, update } from "../storage/table.ts";
import { slotLimitOf, tenantKeyOf } from "../tenant.ts";
import { isActive, type MessageRow } from "./message-row.ts";
import type { MessageServices } from "./services.ts";

export type UnsavedMessage = Unsaved<MessageRow>;
export type RowServices = Pick<MessageServices, "config" | "messages" | "now">;

/** How long the outbox has before the sweeper sends an event in its place. */
const outboxGraceMs = { least: 10_000, most: 45_000 };
/** How long a message may show no progress before its jobs are sent again. */
const minStallMs = 45_000;
/** Waiting for a slot is no stall, and a flood that waits would keep the sweeper busy for nothing. */
const minStallWithSlotsMs = 300_000;
/** How long an erasure may rest before the sweeper finishes it, and by when every function that was at work has ended. */
const erasureMs = { stalled: 60_000, quiet: 16 * 60_000 };
/** Longer than a notification can last on the uploads queue and then among the dead letters. */
const blankRowDays = 30;

/** The fields that are new with each run. */
function newRun(run: number, { config, now }: RowServices) {
  return {
    state: "queued",
    run,
    startedAt: new Date(now()).toISOString(),
    ttl: Math.floor(now() / 1000) + config.retentionDays * 86_400,
    openJobs: [],
    jobCount: 0,
    statusLine: undefined,
    outcome: undefined,
    resultKey: undefined,
  } satisfies Partial<UnsavedMessage>;
}

export function nextRun(row: MessageRow, services: RowServices): UnsavedMessage {
  const earlierResultKey = row.state === "understood" ? row.resultKey : undefined;
  return { ...row, ...newRun(row.run + 1, services), earlierResultKey };
}

export function newMessage(messageId: string, input: Input, services: RowServices): UnsavedMessage {
  const run = newRun(1, services);
  return {
    formatVersion: 1,
    messageId,
    ...listedFields({ messageId }),
    createdAt: run.startedAt,
    input,
    owed: [],
    ...run,
  };
}

export function listedFields({ messageId }: Pick<MessageRow, "messageId">): Pick<MessageRow, "recent"> {
  return { recent: shardOf("recent", messageId) };
}

/** What stays of an erased message, so that no redelivery brings it back. */
export function erasedMessage(messageId: string, services: RowServices): UnsavedMessage {
  const erasedAt = services.now();
  const ttl = Math.floor(erasedAt / 1000) + blankRowDays * 86_400;
  const blank = newMessage(messageId, { uri: "", key: "" }, services);
  return { ...blank, recent: undefined, state: "rejected", erasedAt, ttl };
}

/** Keeps only what it takes to find the message again, and its files. */
export function erasingMessage(message: UnsavedMessage, services: RowServices): UnsavedMessage {
  const { messageId, createdAt, input, content, sessionKey, tenant } = message;
  return { ...erasedMessage(messageId, services), createdAt, input, content, sessionKey, tenant, erasing: {} };
}

export function deadlineOf({ startedAt }: UnsavedMessage, config: Config): number {
  return Date.parse(startedAt) + config.media.deadlineSeconds * 1000;
}

export function isOverdue(row: MessageRow, { config, now }: Pick<MessageServices, "config" | "now">): boolean {
  return now() >= deadlineOf(row, config);
}

/** The one way to write a message. It keeps the row on the `due` index for as long as anything is owed. */
export function updateMessage(
  messageId: string,
  known: MessageRow | undefined,
  change: (row: MessageRow | undefined) => UnsavedMessage | undefined | Promise<UnsavedMessage | undefined>,
  services: RowServices,
): Promise<Update<MessageRow>> {
  return update(services.messages, messageId, known, async (row) => {
    const unsaved = await change(row);
    if (!unsaved) return undefined;
    const tenantShard = unsaved.tenant && shardOf(tenantKeyOf(unsaved.tenant), messageId);
    return { ...unsaved, tenantShard, ...dueFields(messageId, unsaved, nextLook(unsaved, services)) };
  });
}

function nextLook(unsaved: UnsavedMessage, { config, now }: RowServices): number | undefined {
  if (unsaved.erasing) return now() + erasureMs.stalled;
  if (unsaved.erasedAt && now() < unsaved.erasedAt + erasureMs.quiet) return unsaved.erasedAt + erasureMs.quiet;
  if (unsaved.owed.length > 0) {
    // Moving a row on the index costs two writes, so a time that will do is kept.
    const planned = unsaved.dueAt ? Date.parse(unsaved.dueAt) : Infinity;
    return Math.min(Math.max(planned, now() + outboxGraceMs.least), now() + outboxGraceMs.most);
  }
  if (!isActive(unsaved)) return undefined;
  // The wait doubles with age, so that a backlog is not made longer by copies of what is merely queued.
  const hasSlots = slotLimitOf(config, unsaved) !== undefined;
  const stallMs = Math.max(hasSlots ? minStallWithSlotsMs : minStallMs, now() - Date.parse(unsaved.startedAt));
  return Math.min(now() + stallMs, deadlineOf(unsaved, config));
}
