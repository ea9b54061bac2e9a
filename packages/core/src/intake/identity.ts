import type { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { keyedMessageIdOf, messageIdOf, stableId } from "../ids.ts";
import { erasingMessage, newMessage, updateMessage } from "../message/lifecycle.ts";
import { type Arrival, isManifest, type MessageRow, resultsFolder } from "../message/message-row.ts";
import type { IngestServices, StoredFile } from "./inbox.ts";
import { manifestBytes, parseManifest } from "./manifest.ts";
import { parseUploadMetadata } from "./upload-metadata.ts";

/** The id that an object's idempotency key gives it. One that is refused has none, and so does not use its key up. */
export async function keyedIdOf(arrival: Arrival, file: StoredFile, bucket: string): Promise<string | undefined> {
  const fields = await orFailure(
    isManifest(arrival) ? manifestBytes(file).then(parseManifest) : Promise.try(parseUploadMetadata, file.metadata),
  );
  if (fields instanceof Failure || !fields.idempotencyKey) return undefined;
  return keyedMessageIdOf(bucket, fields.context.tenant, fields.idempotencyKey);
}

/** Whether another object has already made this message. */
export function isRepeat({ key, versionId }: Input, row: MessageRow): boolean {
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
