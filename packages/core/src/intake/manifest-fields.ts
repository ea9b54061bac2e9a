import * as z from "zod";
import { Failure } from "../failure.ts";
import { MessageOptions, SpeechOnly } from "../message/options.ts";
import { foldName, nearestName, nearestStem, quoteName } from "../parsing/nearest-name.ts";
import { Tenant } from "../tenant.ts";

const blankAsUnset = (text: string | null | undefined): string | undefined => text?.trim() || undefined;

const text = z.string().nullish().transform(blankAsUnset);
/** Chat ids are often numbers. */
const label = z
  .union([z.string().max(1024), z.int().transform(String)])
  .transform(blankAsUnset)
  .optional();
const list = z
  .union([z.array(text), z.string().transform((one) => [one].map(blankAsUnset).filter(Boolean))])
  .optional();

const metadata = z.record(z.string(), z.unknown()).superRefine((value, context) => {
  const path = inexactNumberIn(value);
  if (path) context.addIssue({ code: "custom", path, message: "is too large to keep exactly. Put it in quotes." });
});

/** The path of a number, such as a Discord id, that has lost digits in parsing and would be handed back changed. */
function inexactNumberIn(value: unknown): PropertyKey[] | undefined {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? [] : undefined;
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const path = inexactNumberIn(inner);
    if (path) return [key, ...path];
  }
  return undefined;
}

const privateKey = z.string().regex(/^urls\/[\w-]{1,200}$/, "must be a key such as urls/<UUID>.");

/** What an upload's metadata may hold too. */
export const SenderFields = z.object({
  Tenant: z.preprocess((id) => (Number.isSafeInteger(id) ? String(id) : id === "" ? undefined : id), Tenant.optional()),
  IdempotencyKey: label,
  Options: MessageOptions.optional(),
  PrivatePassword: privateKey.optional(),
});

export const ManifestFields = z.object({
  ...SenderFields.shape,
  Body: z.string().optional(),
  MediaPaths: list,
  MediaUrls: list,
  MediaTypes: list,
  MediaFilenames: list,
  PrivateUrls: z.array(privateKey.nullable()).optional(),
  SessionKey: label,
  Channel: label,
  ChatType: label,
  ActiveModel: label,
  Metadata: metadata.optional(),
  SpeechOnly: SpeechOnly.optional(),
  // The other ways in which an OpenClaw context says the same things.
  MediaPath: list,
  MediaUrl: list,
  MediaType: list,
  media: z.array(z.object({ path: text, url: text, contentType: text, fileName: text })).optional(),
  Surface: label,
  Provider: label,
});
export type ManifestFields = z.infer<typeof ManifestFields>;

const fieldNames = Object.keys(ManifestFields.shape);

/** What people guess from our events and our client. */
const guesses = new Map([
  ["caption", "Body"],
  ["text", "Body"],
  ["session", "SessionKey"],
  ["attachments", "MediaPaths"],
  ["files", "MediaPaths"],
  ["paths", "MediaPaths"],
  ["urls", "MediaUrls"],
  ["filenames", "MediaFilenames"],
  ["medianames", "MediaFilenames"],
]);

/** `url`, `File`, `imageUrl`, `MediaFiles`: were such a field left out, the message would silently lose its file. */
const attachmentName = /^(?=.)(media|attachment|file|image|photo|audio|voice|video)?(ur[li]|path|file|filename)?s?$/;
const attachmentPath = /^(attachments\/|s3:\/\/)/;

function attachmentFieldFor(key: string, value: unknown): string | undefined {
  const [first] = [value].flat().filter(Boolean);
  const text = typeof first === "string" ? first : "";
  const isNamedSo = attachmentName.test(foldName(key)) && (text !== "" || typeof first === "object");
  // An OpenClaw context also names the media's folder, and repeats the user's words, which may be anything.
  if (!isNamedSo && (!attachmentPath.test(text) || /body|dir$/i.test(key))) return undefined;
  return /^https?:/i.test(text) ? "MediaUrls" : "MediaPaths";
}

/** Beside the field itself, a name such as `SessionId` is the sender's own, as in an OpenClaw context. */
function ownerFieldFor(key: string, given: string[]): string | undefined {
  const lacking = ["Tenant", "SessionKey", "IdempotencyKey", "Options"].filter(
    (name) => !given.includes(foldName(name)),
  );
  return nearestStem(key.replace(/^mediabus/i, ""), lacking);
}

/** Gives our fields their own spelling, whatever their case. A misspelt one is refused, and any other is left out. */
export function withKnownNames(written: Record<string, unknown>): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  const given = Object.keys(written).map(foldName);
  for (const [key, value] of Object.entries(written)) {
    const name =
      fieldNames.find((known) => foldName(known) === foldName(key)) ??
      guesses.get(foldName(key)) ??
      nearestName(key, fieldNames) ??
      ownerFieldFor(key, given) ??
      attachmentFieldFor(key, value);
    if (!name || value === null) continue;
    if (foldName(name) !== foldName(key)) {
      throw new Failure("badRequest", `The manifest has the unknown field ${quoteName(key)}. Did you mean "${name}"?`);
    }
    if (name in fields) throw new Failure("badRequest", `The manifest spells ${name} in two ways. Keep one.`);
    fields[name] = value;
  }
  if (Object.keys(fields).length === 0 && Object.values(written).some((value) => value !== null)) {
    throw new Failure("badRequest", "The manifest has none of our fields. Use Body, MediaPaths or MediaUrls.");
  }
  return fields;
}
