import type { Input } from "../events/message-events.ts";
import { keyedMessageIdOf, messageIdOf, stableId } from "../ids.ts";
import { findMessage, storedSessionKey } from "../message/find.ts";
import { erasedMessage, erasingMessage, newMessage, updateMessage } from "../message/lifecycle.ts";
import { type MessageRow, resultsFolder } from "../message/message-row.ts";
import { revise } from "../storage/table.ts";
import type { IngestServices } from "./inbox.ts";
import type { Manifest } from "./manifest.ts";

export type KeyServices = Pick<IngestServices, "config" | "inbox" | "messages" | "now">;

/** The id that an idempotency key gives a message, and the message that has it already. Nothing with no key. */
export async function findKeyed(
  { context, idempotencyKey }: Pick<Manifest, "context" | "idempotencyKey">,
  services: KeyServices,
): Promise<{ messageId: string; known?: MessageRow } | undefined> {
  if (!idempotencyKey) return undefined;
  const { inbox, messages } = services;
  const { tenant, sessionKey } = context;
  const messageId = keyedMessageIdOf(inbox.bucket, context, idempotencyKey);
  const known = await findMessage(messageId, services);
  // Earlier releases stored a session's keys as its tenant's. Such a message is no first to a sender with no session.
  if (known?.sessionKey && !sessionKey) {
    const spareId = stableId(messageId, "no session");
    return { messageId: spareId, known: await messages.get(spareId) };
  }
  if (known || !sessionKey) return { messageId: known?.messageId ?? messageId, known };

  // To its own session it is. That sender will ask by today's id, which must lead there.
  const earlier = await messages.get(keyedMessageIdOf(inbox.bucket, { tenant }, idempotencyKey));
  if (earlier?.sessionKey !== storedSessionKey(sessionKey)) return { messageId };
  const pointer = { ...erasedMessage(messageId, services), sameAs: earlier.messageId, ttl: earlier.ttl };
  await messages.swap(undefined, revise(pointer));
  return { messageId: earlier.messageId, known: earlier };
}

/** Whether another object has already made this message. */
export function isRepeat({ key, versionId }: Input, row: Pick<MessageRow, "input">): boolean {
  return key !== row.input.key || versionId !== row.input.versionId;
}

/** A repeat makes no work, but it holds the sender's content, so erasing the message must find it. */
export async function noteRepeat(
  known: MessageRow,
  input: Input,
  services: Omit<IngestServices, "classify">,
): Promise<void> {
  const { messageId } = known;
  if (!known.erasedAt) {
    const key = `${resultsFolder(messageId)}/repeats/${stableId(input.key, input.versionId)}.json`;
    await services.results.put(key, JSON.stringify({ formatVersion: 1, input }), "application/json");
    if (!(await services.messages.get(messageId))?.erasedAt) return;
  }
  // It came too late for the erasure, so it gets one of its own, which the sweeper carries out.
  const ownId = messageIdOf(services.inbox.bucket, input.key, input.versionId);
  const doomed = erasingMessage(newMessage(ownId, input, services), services);
  await updateMessage(ownId, undefined, (row) => (row ? undefined : doomed), services);
}
