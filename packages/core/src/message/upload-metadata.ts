import { foldName } from "../parsing/nearest-name.ts";
import type { Manifest } from "./manifest.ts";

const ownNames = ["caption", "sessionkey", "channel", "chattype", "activemodel"];

/** Whether this name, however it is spelt, is read as a field of the message. */
export function isFieldName(name: string): boolean {
  return ownNames.includes(foldName(name));
}

/** Reads the S3 metadata of an object under `uploads/`. Names that are not ours go to `context.metadata`. */
export function parseUploadMetadata(metadata: Record<string, string>): Omit<Manifest, "attachments"> {
  const entries = Object.entries(metadata).map(([name, value]) => [name, percentDecode(decodeWords(value))] as const);
  const own = new Map(entries.map(([name, value]) => [foldName(name), value]));
  const label = (name: string): string | undefined => own.get(name)?.trim() || undefined;
  return {
    caption: own.get("caption"),
    context: {
      sessionKey: label("sessionkey"),
      channel: label("channel"),
      chatType: label("chattype"),
      metadata: Object.fromEntries(entries.filter(([name]) => !isFieldName(name))),
    },
    activeModel: label("activemodel"),
  };
}

/** A `%` that starts no valid escape, as in "100% sure", is the sender's own. */
function percentDecode(value: string): string {
  return value.replace(/(?:%[0-9a-f]{2})+/gi, (run) => asUtf8(Buffer.from(run.replaceAll("%", ""), "hex")) ?? run);
}

const encodedWord = /=\?utf-8\?([bq])\?([^?\s]*)\?=(?:\s+(?==\?))?/gi;

/** S3 returns a value that was sent with raw non-ASCII characters as RFC 2047 words. */
function decodeWords(value: string): string {
  if (!value.startsWith("=?")) return value;
  const bytes = value.replace(encodedWord, (_, encoding: string, word: string) =>
    encoding.toLowerCase() === "b"
      ? Buffer.from(word, "base64").toString("latin1")
      : word
          .replaceAll("_", " ")
          .replace(/=([0-9a-f]{2})/gi, (_, hex: string) => Buffer.from(hex, "hex").toString("latin1")),
  );
  const text = asUtf8(Buffer.from(bytes, "latin1")) ?? value;
  // S3 takes each byte that it was sent for a Latin-1 character, so UTF-8 comes back encoded twice.
  return /[\u0100-\uffff]/.test(text) ? text : (asUtf8(Buffer.from(text, "latin1")) ?? text);
}

function asUtf8(bytes: Buffer): string | undefined {
  const text = bytes.toString();
  return Buffer.from(text).equals(bytes) ? text : undefined;
}
