import type { Manifest } from "@mediabus/core/intake/manifest";
import type { MessageFields } from "./message.ts";

/** A message in the shape that core writes as a manifest, or as an upload's metadata. */
export function manifestOf(fields: MessageFields, attachments: Manifest["attachments"] = []): Manifest {
  const { tenant, sessionKey, channel, chatType, metadata = {}, speechOnly, ...rest } = fields;
  const context = { tenant, sessionKey, channel, chatType, metadata };
  return { ...rest, context, speechOnly: speechOnly ? {} : undefined, attachments };
}
