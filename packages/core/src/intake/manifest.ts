import * as z from "zod";
import type { Context } from "../events/envelope.ts";
import { Failure } from "../failure.ts";
import type { ByteSource } from "../files.ts";
import type { MessageOptions, SpeechOnly } from "../message/options.ts";
import { decodeText } from "../parsing/decode-text.ts";
import { plainWords, problemsOf } from "../parsing/problems.ts";
import { structureProblem } from "../parsing/structure.ts";
import { strictJson } from "../text.ts";
import { ManifestFields, withKnownNames } from "./manifest-fields.ts";

export const maxManifestBytes = 256 * 1024;
export const maxAttachments = 100;
/** Leaves room for `Metadata` inside an event, or a subscriber's DynamoDB item, which nests 32 deep. */
export const maxManifestDepth = 20;

export interface Manifest {
  caption?: string;
  context: Context;
  activeModel?: string;
  options?: MessageOptions;
  /** The key of an object that holds `options.document.password`. */
  privatePassword?: string;
  speechOnly?: SpeechOnly;
  idempotencyKey?: string;
  attachments: { path?: string; url?: string; privateUrl?: string; declaredType?: string; filename?: string }[];
}

type FlatFields = Omit<Manifest, "context" | "speechOnly" | "attachments"> &
  Partial<Context> & { speechOnly?: boolean };

/** Of a message as the client and the routes take it, with its context among its other fields. */
export function manifestOf(fields: FlatFields, attachments: Manifest["attachments"] = []): Manifest {
  const { tenant, sessionKey, channel, chatType, metadata = {}, speechOnly, ...rest } = fields;
  const context = { tenant, sessionKey, channel, chatType, metadata };
  return { ...rest, context, speechOnly: speechOnly ? {} : undefined, attachments };
}

/** One byte more than the limit is enough for the parser to refuse it. */
export function manifestBytes(file: ByteSource): Promise<Uint8Array> {
  return file.read(0, Math.min(file.bytes, maxManifestBytes + 1));
}

/** Reads an object under `messages/`, or throws a `Failure` that names the cause. */
export function parseManifest(bytes: Uint8Array): Manifest {
  refuseIfLong(bytes);
  const { data: written } = z.record(z.string(), z.unknown()).safeParse(parseJson(bytes));
  if (!written) throw new Failure("badRequest", 'The manifest must be one JSON object, such as {"MediaPaths": [...]}.');
  const named = withKnownNames(written);
  const longest = Math.max(...Object.values(named).map((value) => (Array.isArray(value) ? value.length : 0)));
  if (longest > maxAttachments) {
    throw new Failure("tooLarge", `The manifest has ${longest} attachments. Send at most ${maxAttachments} a message.`);
  }
  const { data: fields, error } = ManifestFields.safeParse(named, { error: plainWords });
  if (error) throw new Failure("badRequest", `In the manifest, ${problemsOf(error).join(" ")}`);
  return {
    caption: fields.Body,
    context: {
      tenant: fields.Tenant,
      sessionKey: fields.SessionKey,
      channel: fields.Channel ?? fields.Surface ?? fields.Provider,
      chatType: fields.ChatType,
      metadata: fields.Metadata ?? {},
    },
    activeModel: fields.ActiveModel,
    options: fields.Options,
    privatePassword: fields.PrivatePassword,
    speechOnly: fields.SpeechOnly,
    idempotencyKey: fields.IdempotencyKey,
    attachments: attachmentsOf(fields),
  };
}

/** What `parseManifest` reads back. */
export function writeManifest({ context, attachments, ...fields }: Manifest): Uint8Array {
  const listOf = (name: keyof Manifest["attachments"][number]) =>
    attachments.some((entry) => entry[name]) ? attachments.map((entry) => entry[name] ?? null) : undefined;
  const text = strictJson({
    Body: fields.caption,
    MediaPaths: attachments.map(({ path }) => path ?? null),
    MediaUrls: listOf("url"),
    MediaTypes: listOf("declaredType"),
    MediaFilenames: listOf("filename"),
    PrivateUrls: listOf("privateUrl"),
    SessionKey: context.sessionKey,
    Channel: context.channel,
    ChatType: context.chatType,
    ActiveModel: fields.activeModel,
    Metadata: context.metadata,
    Tenant: context.tenant,
    IdempotencyKey: fields.idempotencyKey,
    Options: fields.options,
    PrivatePassword: fields.privatePassword,
    SpeechOnly: fields.speechOnly,
  } satisfies { [Name in keyof ManifestFields]?: unknown });
  return Buffer.from(text);
}

export function refuseIfLong(manifest: Uint8Array): void {
  if (manifest.length > maxManifestBytes) {
    throw new Failure("tooLarge", "The manifest is over 256 KB. Put files under attachments/ and name them in it.");
  }
}

function parseJson(bytes: Uint8Array): unknown {
  const text = decodeText(bytes);
  if (text === undefined) {
    throw new Failure("badRequest", "The manifest is not UTF-8 text. Save it as UTF-8; media belongs under uploads/.");
  }
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // V8 quotes the text around the fault, which could be a URL's signature.
    const cause = String(error).replace(/^SyntaxError: |, (\.\.\.)?".*$/gs, "");
    throw new Failure(
      "badRequest",
      `The manifest is not valid JSON: ${cause}. Send one object, with no comments or trailing commas.`,
    );
  }
  const problem = structureProblem(text, maxManifestDepth);
  if (problem) throw new Failure(problem.tooDeep ? "tooLarge" : "badRequest", `In the manifest, ${problem.message}`);
  return value;
}

function attachmentsOf({ media = [], ...fields }: ManifestFields): Manifest["attachments"] {
  const inMedia = (name: keyof (typeof media)[number]) => media.map((entry) => entry[name]);
  const paths = firstFilled(fields.MediaPaths, inMedia("path"), fields.MediaPath);
  const urls = firstFilled(fields.MediaUrls, inMedia("url"), fields.MediaUrl);
  const types = firstFilled(fields.MediaTypes, inMedia("contentType"), fields.MediaType);
  const filenames = firstFilled(fields.MediaFilenames, inMedia("fileName"));
  const length = Math.max(paths.length, urls.length);
  return Array.from({ length }, (_, index) => ({
    path: paths[index],
    url: urls[index],
    privateUrl: fields.PrivateUrls?.[index] ?? undefined,
    declaredType: types[index],
    filename: filenames[index],
  }));
}

/** Serialisers write an unset list as an empty one, which must not hide another spelling that is filled. */
function firstFilled<Item>(...lists: (Item[] | undefined)[]): Item[] {
  return lists.find((list) => list?.some(Boolean)) ?? lists.find((list) => list?.length) ?? [];
}
