import type { Context } from "../events/envelope.ts";
import type { Input } from "../events/message-events.ts";
import { Failure, orFailure } from "../failure.ts";
import { isManifest } from "../message/message-row.ts";
import type { StoredFile } from "./inbox.ts";
import { type Manifest, manifestBytes, parseManifest } from "./manifest.ts";
import { salvageContext } from "./salvage-context.ts";
import { parseUploadMetadata, uploadContext } from "./upload-metadata.ts";

/** An object in the inbox, and the message that it makes or why it makes none. */
export interface Sent {
  file: StoredFile;
  /** An upload's names no attachment, since it is its own. */
  manifest: Manifest | Failure;
  /** Of one that is refused, as much as can be read. */
  context?: Context;
}

export async function readSent(input: Pick<Input, "key">, file: StoredFile): Promise<Sent> {
  if (!isManifest(input)) {
    const fields = await orFailure(Promise.try(parseUploadMetadata, file.metadata));
    if (fields instanceof Failure) return { file, manifest: fields, context: uploadContext(file.metadata) };
    return { file, manifest: { ...fields, attachments: [] }, context: fields.context };
  }
  const bytes = await orFailure(manifestBytes(file));
  if (bytes instanceof Failure) return { file, manifest: bytes };
  const manifest = await orFailure(Promise.try(parseManifest, bytes));
  return { file, manifest, context: manifest instanceof Failure ? salvageContext(bytes) : manifest.context };
}
