import type { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { keyedMessageIdOf, stableId } from "../ids.ts";
import type { ResultStore } from "../storage/results.ts";
import type { StoredFile } from "./inbox.ts";
import { manifestBytes, parseManifest } from "./manifest.ts";
import { type Arrival, isManifest, type MessageRow, resultsFolder } from "./message-row.ts";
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
export function noteRepeat(messageId: string, input: Input, results: ResultStore): Promise<void> {
  const key = `${resultsFolder(messageId)}/repeats/${stableId(input.key, input.versionId)}.json`;
  return results.put(key, JSON.stringify({ formatVersion: 1, input }), "application/json");
}
