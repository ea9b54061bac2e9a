import type { ByteSource } from "@mediabus/core/files";

/** What stands before each mail of a mailbox, and before some that were saved alone. */
export const mailboxLine = /^From \S+ .*\d:\d\d.* \d{4}\r?\n/m;

const header = /^(?:[!-9;-~]+:|[ \t])/;
/** Only a program writes these. A memo that someone began with "From:" is plain text, all of which is to be kept. */
const ofProgram =
  /^(?:mime-version: ?1|message-id:\s*<|received: (?:from|by) |return-path: ?<|content-type: ?text\/)/im;
const ofMail = /^(?:from|to|subject|received):/im;
const ofParts = /^content-type:\s*multipart\//im;

export function isMail(head: Buffer): boolean {
  const start = head.toString("latin1", 0, 16_384).replace(/^(?:\xef\xbb\xbf)?(?:From .*\r?\n)?/, "");
  // The last line of what we have may be cut short.
  const headers = start.slice(0, /\r?\n(?:\r?\n|.*$)/.exec(start)?.index);
  if (!headers.split("\n").every((line) => header.test(line))) return false;
  return ofParts.test(headers) || (ofMail.test(headers) && ofProgram.test(headers));
}

const directoryEntryBytes = 128;

/** By the first names after the root's, since a mail may hold a Word file, and a Word file a mail. */
export async function isOutlookItem(source: ByteSource, head: Buffer): Promise<boolean> {
  if (head.length < 512) return false;
  const start = (head.readUInt32LE(48) + 1) * 2 ** head.readUInt16LE(30) + directoryEntryBytes;
  const end = start + 3 * directoryEntryBytes;
  if (end > source.bytes) return false;
  const entries = end <= head.length ? head.subarray(start, end) : Buffer.from(await source.read(start, end));
  return /__(?:substg|(?:properties|nameid|recip|attach)_version)1\.0/.test(entries.toString("utf16le"));
}
