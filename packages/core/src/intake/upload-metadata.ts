import type { Context } from "../events/envelope.ts";
import { Failure } from "../failure.ts";
import { foldName } from "../parsing/nearest-name.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import type { Manifest } from "./manifest.ts";
import { SenderFields } from "./manifest-fields.ts";

type Metadata = Record<string, string>;

const ownNames = [
  ...["caption", "session-key", "channel", "chat-type", "active-model"],
  ...["mediabus-tenant", "mediabus-idempotency-key", "mediabus-options"],
].map(foldName);

/** Whether this name, however it is spelt, is read as a field of the message. */
export function isFieldName(name: string): boolean {
  return ownNames.includes(foldName(name));
}

/** Reads the S3 metadata of an object under `uploads/`, or throws a `Failure` that names the cause. */
export function parseUploadMetadata(metadata: Metadata): Omit<Manifest, "attachments"> {
  const written = {
    Tenant: fieldIn(metadata, "mediabus-tenant"),
    IdempotencyKey: fieldIn(metadata, "mediabus-idempotency-key"),
    Options: parseOptions(labelIn(metadata, "mediabus-options")),
  };
  const { data: fields, error } = SenderFields.safeParse(written, { error: plainWords });
  if (error) throw new Failure("badRequest", `In the upload's metadata, ${problemsOf(error).join(" ")}`);
  return {
    caption: fieldIn(metadata, "caption"),
    context: uploadContext(metadata),
    activeModel: labelIn(metadata, "active-model"),
    options: fields.Options,
    idempotencyKey: fields.IdempotencyKey,
  };
}

/** Names that are not ours go to `metadata`. */
export function uploadContext(metadata: Metadata): Context {
  const others = Object.entries(metadata).filter(([name]) => !isFieldName(name));
  return {
    tenant: SenderFields.shape.Tenant.safeParse(fieldIn(metadata, "mediabus-tenant")).data,
    sessionKey: labelIn(metadata, "session-key"),
    channel: labelIn(metadata, "channel"),
    chatType: labelIn(metadata, "chat-type"),
    metadata: Object.fromEntries(others.map(([name, value]) => [name, decode(value)])),
  };
}

function fieldIn(metadata: Metadata, name: string): string | undefined {
  const [, value] = Object.entries(metadata).findLast(([written]) => foldName(written) === foldName(name)) ?? [];
  return value && decode(value);
}

function labelIn(metadata: Metadata, name: string): string | undefined {
  return fieldIn(metadata, name)?.trim() || undefined;
}

function parseOptions(text: string | undefined): unknown {
  try {
    return text && JSON.parse(text);
  } catch {
    throw new Failure("badRequest", 'mediabus-options must be percent-encoded JSON, such as {"audio":{"words":true}}.');
  }
}

function decode(value: string): string {
  return percentDecode(decodeWords(value));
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
