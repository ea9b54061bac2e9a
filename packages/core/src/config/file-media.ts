import * as z from "zod";
import type { Catalog } from "../catalog.ts";
import { models, settings } from "./file-models.ts";
import { count, name, notRead, ours } from "./file-parts.ts";
import { languages, speakerCount } from "./file-speech.ts";

const action = z.enum(["allow", "deny"]);

const scopeRule = ours({
  action,
  match: ours({
    channel: name.optional().describe("Equals the message's channel, in any case."),
    chatType: z.enum(["direct", "dm", "group", "channel"]).optional().describe("`dm` is the same as `direct`."),
    keyPrefix: name.optional().describe("Starts the message's session key, in any case."),
    rawKeyPrefix: name.optional().describe("The same as `keyPrefix`."),
  })
    .prefault({})
    .describe("Every field must match. An empty match fits all messages."),
});

const section = {
  enabled: z.boolean().default(true).describe("When false, these attachments are skipped as `disabled`."),
  models: models.default([]).describe("Tried in order, ahead of the shared list."),
  preferredModel: name
    .optional()
    .describe("Goes first: `provider/model`, a model, `provider:<id>`, `cli:<command>` or `engine:<id>`."),
  attachments: ours({
    mode: z.enum(["first", "all"]).optional().describe("`first` reads one; `all` reads up to `maxAttachments`."),
    maxAttachments: count.optional().describe('How many to read with `mode: "all"`. Default: 1.'),
    prefer: z.enum(["first", "last", "path", "url"]).default("first").describe("Which ones go first."),
  })
    .prefault({})
    .describe("Which are read. Default: vendors and programs get the first, and our engine reads the others."),
  scope: ours({
    default: action.default("allow").describe("Applies when no rule matches."),
    rules: z.array(scopeRule).default([]).describe("The first rule that matches decides."),
  })
    .prefault({})
    .describe("The chats in which this kind is read."),
  ...settings.shape,
};

export type FileKind = z.infer<z.ZodObject<typeof section>>;

const localFallback = (engine: string): z.ZodDefault<z.ZodBoolean> =>
  z.boolean().default(true).describe(`End the chain with our own ${engine} engine, which needs no key.`);

const image = ours({
  ...section,
  localFallback: localFallback("picture"),
  localCaption: z.boolean().default(true).describe("When false, the picture engine gives only the text in a picture."),
  ocr: z
    .enum(["fallback", "always", "never"])
    .optional()
    .describe(
      "When print is read. `fallback`: only when our engine runs. Default: `always`, if `localFallback` is on.",
    ),
});

const audioOf = (localModels: readonly [string, ...string[]]) =>
  ours({
    ...section,
    echoTranscript: z.boolean().default(false).describe("Also send `Transcript Echo Requested`."),
    echoFormat: z
      .string()
      .regex(/(?<!\{)\{transcript\}|\{transcript\}(?!\})/, "must hold {transcript}, in single braces and lower case.")
      .default('📝 "{transcript}"')
      .describe("The echo's text, with `{transcript}` filled in."),
    localFallback: localFallback("speech"),
    localModel: z.enum(localModels).default(localModels[0]).describe("The speech engine's model."),
    languages: languages
      .optional()
      .describe("The languages to expect. The speech engine chooses among them, unless it clearly hears another."),
    words: z.boolean().default(false).describe("Give each segment its `words`, with their times."),
    speakers: z.boolean().default(false).describe("Say who speaks in each segment."),
    speakerCount: speakerCount.optional().describe("How many people speak. Without it, they are counted."),
    localSpeakers: z
      .boolean()
      .default(true)
      .describe("Tell voices apart with our own model. Off, only vendors and channels do."),
    subtitles: z
      .enum(["long", "always", "never"])
      .default("long")
      .describe("When to write SRT and WebVTT files. `long` is for videos, and recordings over 30 s."),
  });

const video = ours({
  ...section,
  fallback: z.boolean().default(true).describe("If no video entry succeeds, read the frames and the sound instead."),
});

const document = ours({
  ...section,
  localFallback: localFallback("document"),
  maxPages: count.default(500).describe("Pages past this are left unread, and the result is partial."),
});

const urls = ours({
  allowHosts: z
    .array(name.regex(/^[^\s/*@]+$/, "must be a host's name or address, with no scheme, path or wildcard."))
    .default([])
    .describe("Private hosts that a URL may name. Public ones are always allowed."),
  maxBytes: count.default(100 * 1024 * 1024).describe("A larger download is refused."),
  timeoutSeconds: z.number().positive().max(300).default(60).describe("Bounds one download."),
});

/** The catalog's engines say which models they have. */
export const mediaOf = ({ engines }: Catalog) =>
  ours({
    models: models.default([]).describe("Entries shared by the kinds, tried in order."),
    concurrency: count.default(2).describe("How many kinds are read at once for one message."),
    deadlineSeconds: count.max(86_400).default(3600).describe("Bounds a message, queueing included."),
    retryForSeconds: z
      .number()
      .min(0)
      .max(86_400)
      .default(90)
      .describe(
        "How long a job whose whole chain has failed keeps trying the entries that failed for a passing reason.",
      ),
    reuse: z.boolean().default(true).describe("Answer the same bytes under the same settings from the stored result."),
    urls: urls.prefault({}).describe("Limits on attachments and reference images that are given by URL."),
    image: image.prefault({}).describe("Describing pictures."),
    audio: audioOf(engines.find(({ kinds }) => kinds.includes("audio"))?.models ?? ["auto"])
      .prefault({})
      .describe("Transcribing speech."),
    video: video.prefault({}).describe("Describing videos."),
    document: document.prefault({}).describe("Reading documents."),
    asyncCompletion: notRead.optional(),
  });
