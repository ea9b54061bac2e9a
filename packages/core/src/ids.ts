import { createHash } from "node:crypto";

/** An id that the same parts always give. */
export function stableId(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

/** Each version of an object is one message, so an uploader knows the id as soon as S3 answers. */
export function messageIdOf(bucket: string, key: string, versionId: string | undefined): string {
  return stableId(bucket, key, versionId);
}

/** A session's messages with one idempotency key are one message. With no session, the key is the tenant's. */
export function keyedMessageIdOf(
  bucket: string,
  { tenant, sessionKey }: { tenant?: string; sessionKey?: string },
  idempotencyKey: string,
): string {
  const session = sessionKey?.trim().toWellFormed();
  return stableId("idempotent", bucket, tenant, idempotencyKey, ...(session ? [session] : []));
}

/** Opens the names of a bus's subscriptions, so that one stage's policy reaches no other stage's queues. */
export function subscriberPrefixOf(busName: string): string {
  return `mediabus-sub-${stableId("subscriber", busName).slice(0, 12)}-`;
}
