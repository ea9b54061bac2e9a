import { createHash } from "node:crypto";

/** An id that the same parts always give. */
export function stableId(...parts: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);
}

export function isMessageId(text: string): boolean {
  return /^\w{32}$/.test(text);
}

/** Each version of an object is one message, so an uploader knows the id as soon as S3 answers. */
export function messageIdOf(bucket: string, key: string, versionId: string | undefined): string {
  return stableId(bucket, key, versionId);
}

/** A tenant's messages with one idempotency key are one message. */
export function keyedMessageIdOf(bucket: string, tenant: string | undefined, idempotencyKey: string): string {
  return stableId("idempotent", bucket, tenant, idempotencyKey);
}

/** Opens the names of a bus's subscriptions, so that one stage's policy reaches no other stage's queues. */
export function subscriberPrefixOf(busName: string): string {
  return `mediabus-sub-${stableId("subscriber", busName).slice(0, 12)}-`;
}
