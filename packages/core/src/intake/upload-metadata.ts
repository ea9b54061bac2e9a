import type { Context } from "../events/envelope.ts";
import { Failure } from "../failure.ts";
import { decodeHeader } from "../parsing/header-text.ts";
import { foldName, nearestName, nearestStem, quoteName } from "../parsing/nearest-name.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import { strictJson } from "../text.ts";
import type { Manifest } from "./manifest.ts";
import { SenderFields } from "./manifest-fields.ts";

type Metadata = Record<string, string>;
type UploadFields = Omit<Manifest, "attachments">;

const prefixed = ["tenant", "idempotency-key", "options"];
const ownNames = [
  "caption",
  "session-key",
  "channel",
  "chat-type",
  "active-model",
  ...["filename", "private-password", ...prefixed].map((name) => `mediabus-${name}`),
];
export const metadataPrefix = "x-amz-meta-";
/** S3 allows 2 KB for the names and values together. */
const maxMetadataBytes = 2000;
export const uploadMetadataLimits =
  "An upload carries at most 2 KB of percent-encoded text, and metadata only as non-empty strings under lower-case names.";

const isOwnName = (name: string): boolean => ownNames.some((own) => foldName(own) === foldName(name));

/** The one of our names that this is, or is likely meant for. */
function ownNameFor(name: string): string | undefined {
  // Ours wherever `mediabus-` is left out or added. `session-id` and `chat-time` may well be the sender's own.
  const bare = foldName(name).replace(/^mediabus/, "");
  if (bare === "session") return "session-key";
  const unprefixed = nearestStem(bare, prefixed);
  return (
    nearestName(name, ownNames, bare === foldName(name) ? 1 : 2) ??
    nearestName(bare, ownNames, 1) ??
    (unprefixed && `mediabus-${unprefixed}`)
  );
}

/** Reads the S3 metadata of an object under `uploads/`, or throws a `Failure` that names the cause. */
export function parseUploadMetadata(metadata: Metadata): UploadFields {
  for (const name of Object.keys(metadata)) {
    const meant = ownNameFor(name);
    if (meant && fieldIn(metadata, meant) === undefined) {
      throw new Failure("badRequest", `The upload's metadata has ${quoteName(name)}. Did you mean "${meant}"?`);
    }
  }
  const written = {
    Tenant: fieldIn(metadata, "mediabus-tenant"),
    IdempotencyKey: fieldIn(metadata, "mediabus-idempotency-key"),
    Options: parseOptions(labelIn(metadata, "mediabus-options")),
    PrivatePassword: labelIn(metadata, "mediabus-private-password"),
  };
  const { data: fields, error } = SenderFields.safeParse(written, { error: plainWords });
  if (error) throw new Failure("badRequest", `In the upload's metadata, ${problemsOf(error).join(" ")}`);
  return {
    caption: fieldIn(metadata, "caption"),
    context: { ...uploadContext(metadata), tenant: fields.Tenant },
    activeModel: labelIn(metadata, "active-model"),
    options: fields.Options,
    privatePassword: fields.PrivatePassword,
    idempotencyKey: fields.IdempotencyKey,
  };
}

/** Names that are not ours go to `metadata`. A misspelt tenant counts, so that erasing finds the rejected upload. */
export function uploadContext(metadata: Metadata): Context {
  const others = Object.entries(metadata).filter(([name]) => !isOwnName(name));
  const tenantName = Object.keys(metadata).find((name) => ownNameFor(name) === "mediabus-tenant") ?? "";
  const tenant = fieldIn(metadata, "mediabus-tenant") ?? fieldIn(metadata, tenantName);
  return {
    tenant: SenderFields.shape.Tenant.safeParse(tenant).data,
    sessionKey: labelIn(metadata, "session-key"),
    channel: labelIn(metadata, "channel"),
    chatType: labelIn(metadata, "chat-type"),
    metadata: Object.fromEntries(others.map(([name, value]) => [name, decodeHeader(value)])),
  };
}

/** Of any object in the inbox. Many programs write a plain `filename` of their own accord. */
export function uploadFilename(metadata: Metadata): string | undefined {
  return labelIn(metadata, "mediabus-filename") ?? labelIn(metadata, "filename");
}

/** A message's fields as S3 metadata, or nothing where they would not come back from there unchanged. */
export function writeUploadMetadata(fields: UploadFields, filename?: string): Metadata | undefined {
  const { context, options } = fields;
  // Header names lose their case, and header values are text.
  const survives = ([name, value]: [string, unknown]): boolean =>
    /^[a-z][a-z0-9-]*$/.test(name) && !ownNameFor(name) && typeof value === "string" && value !== "";
  if (fields.speechOnly || !Object.entries(context.metadata).every(survives)) return undefined;

  const entries = Object.entries({
    ...context.metadata,
    caption: fields.caption,
    "session-key": context.sessionKey,
    channel: context.channel,
    "chat-type": context.chatType,
    "active-model": fields.activeModel,
    "mediabus-filename": filename,
    "mediabus-tenant": context.tenant,
    "mediabus-idempotency-key": fields.idempotencyKey,
    "mediabus-options": options && strictJson(options),
    "mediabus-private-password": fields.privatePassword,
  }).flatMap(([name, value]) => (value ? [[name, encodeURIComponent(String(value).toWellFormed())] as const] : []));
  const bytes = entries.reduce((sum, [name, value]) => sum + `${metadataPrefix}${name}${value}`.length, 0);
  return bytes <= maxMetadataBytes ? Object.fromEntries(entries) : undefined;
}

/** As a PUT to a link sends it, sorted as `Headers` gives them. */
export function metadataHeaders(metadata: Metadata): Metadata {
  const names = Object.keys(metadata).sort();
  return Object.fromEntries(names.map((name) => [metadataPrefix + name, metadata[name] ?? ""]));
}

function fieldIn(metadata: Metadata, name: string): string | undefined {
  const [, value] = Object.entries(metadata).findLast(([written]) => foldName(written) === foldName(name)) ?? [];
  return value && decodeHeader(value);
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
