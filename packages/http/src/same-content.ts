import { isDeepStrictEqual } from "node:util";
import type { Input } from "@mediabus/core/events/message-events";
import { Failure } from "@mediabus/core/failure";
import { attachmentVersion } from "@mediabus/core/intake/attachment-path";
import type { Inbox, StoredFile } from "@mediabus/core/intake/inbox";
import type { Manifest } from "@mediabus/core/intake/manifest";
import { hasSameBytes } from "@mediabus/core/intake/same-bytes";
import { readSent } from "@mediabus/core/intake/sent";
import { isManifest } from "@mediabus/core/message/message-row";
import { strictJson } from "@mediabus/core/text";
import { isSameUrl } from "./inbox-keys.ts";

/**
 * Whether a manifest says and carries what the message of `first` did, whatever its files are called. Comparing them
 * costs only a repeat anything, where a hash would have every upload read. What has expired since cannot differ.
 */
export async function hasSameContent(first: Input, repeat: Manifest, inbox: Inbox): Promise<boolean> {
  const file = await inbox.open(first.key, first.versionId);
  const sent = file && (await readSent(first, file)).manifest;
  if (!sent || sent instanceof Failure) return true;
  const attachments = isManifest(first) ? sent.attachments : [{}];
  if (attachments.length !== repeat.attachments.length || !isDeepStrictEqual(wordsOf(sent), wordsOf(repeat)))
    return false;

  async function open(path: string): Promise<StoredFile | undefined> {
    const { key, versionId } = attachmentVersion(path, inbox.bucket);
    return inbox.open(key, versionId);
  }
  for (const [index, again] of repeat.attachments.entries()) {
    const { path, url, privateUrl } = attachments[index] ?? {};
    if (url !== again.url || !isSameUrl(privateUrl, again.privateUrl)) return false;
    if (path === again.path && isManifest(first)) continue;
    if (!again.path || (!path && isManifest(first))) return false;
    const [one, other] = await Promise.all([path ? open(path) : file, open(again.path)]);
    if (one && other && !(await hasSameBytes(one, other))) return false;
  }
  return true;
}

/** Through JSON, so that a field which is unset equals one that is left out. */
function wordsOf({ caption, context, options = {}, speechOnly, privatePassword }: Manifest): unknown {
  const hasPassword = Boolean(privatePassword);
  return JSON.parse(strictJson({ caption: caption || undefined, context, options, speechOnly, hasPassword }));
}
