import { isFieldName } from "@mediabus/core/intake/upload-metadata";
import { strictJson } from "@mediabus/core/text";
import type { MessageFields } from "./message.ts";

/** S3 allows 2 KB for the names and values together. */
const maxMetadataBytes = 2000;

/** The fields as S3 metadata, or nothing where they would not come back from there unchanged. */
export function toObjectMetadata(fields: MessageFields): Record<string, string> | undefined {
  const {
    caption,
    sessionKey,
    channel,
    chatType,
    activeModel,
    metadata = {},
    tenant,
    idempotencyKey,
    options,
  } = fields;
  const named = {
    caption,
    "session-key": sessionKey,
    channel,
    "chat-type": chatType,
    "mediabus-tenant": tenant,
    "mediabus-idempotency-key": idempotencyKey,
    "mediabus-options": options && strictJson(options),
  };
  // Header names lose their case, and header values are text.
  const survives = ([name, value]: [string, unknown]): boolean =>
    /^[a-z][a-z0-9-]*$/.test(name) && !isFieldName(name) && typeof value === "string" && value !== "";
  if (activeModel || !Object.entries(metadata).every(survives)) return undefined;

  const entries = Object.entries({ ...metadata, ...named })
    .filter(([, value]) => value)
    .map(([name, value]) => [name, encodeURIComponent(String(value).toWellFormed())] as const);
  const bytes = entries.reduce((sum, [name, value]) => sum + `x-amz-meta-${name}${value}`.length, 0);
  return bytes <= maxMetadataBytes ? Object.fromEntries(entries) : undefined;
}
