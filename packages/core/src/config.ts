import * as z from "zod";
import { Kind } from "./kind.ts";
import { PageRange } from "./reading.ts";
import { Price } from "./usage/price.ts";

// The config as it is deployed: one dialect, defaults filled, no keys. `parseConfig` has already judged the values, so
// this schema, which every handler loads, checks only their shape.

const text = z.string().optional();
const number = z.number().optional();
const Headers = z.record(z.string(), z.string());

/** What an entry may set, and a kind may set for all its entries. */
const ModelSettings = z.object({
  prompt: text,
  language: text,
  maxChars: number,
  maxBytes: number,
  maxSeconds: number,
  timeoutSeconds: number,
  baseUrl: text,
  headers: Headers.optional(),
  providerOptions: z
    .record(z.string(), z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])))
    .optional(),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

const model = {
  ...ModelSettings.shape,
  /** Where the file has this entry: `tools.media.models[0]`. */
  origin: z.string(),
  capabilities: z.array(Kind).optional(),
  price: Price.optional(),
};

const ProviderModel = z.object({
  ...model,
  type: z.literal("provider"),
  provider: z.string(),
  model: text,
  profile: text,
  preferredProfile: text,
});
export type ProviderModel = z.infer<typeof ProviderModel>;

const CliModel = z.object({ ...model, type: z.literal("cli"), command: z.string(), args: z.array(z.string()) });
const EngineModel = z.object({ ...model, type: z.literal("engine"), id: z.string() });
export type EngineModel = z.infer<typeof EngineModel>;
export type Model = ProviderModel | EngineModel | z.infer<typeof CliModel>;

const Action = z.enum(["allow", "deny"]);

const section = {
  ...ModelSettings.shape,
  enabled: z.boolean(),
  /** The kind's own entries, then the shared ones that serve it. */
  models: z.array(z.discriminatedUnion("type", [ProviderModel, CliModel, EngineModel])),
  preferredModel: text,
  /** In place of the kind's own, as on a slow worker. */
  defaults: z.object({ maxBytes: z.number(), timeoutSeconds: z.number() }).partial().optional(),
  attachments: z.object({
    /** How many are read, where the file says so. */
    limit: number,
    prefer: z.enum(["first", "last", "path", "url"]),
  }),
  scope: z.object({
    default: Action,
    rules: z.array(
      z.object({
        action: Action,
        match: z.object({ channel: text, chatType: text, keyPrefix: text, rawKeyPrefix: text }),
      }),
    ),
  }),
};

/** What core reads of a plugin's settings. The rest are its vendor's own. */
export const PluginSettings = z.looseObject({
  headers: Headers,
  needsKey: z.boolean(),
  /** Why it cannot run, if it cannot. */
  problem: text,
  /** Why it takes no image as it is set up, though it could. */
  imageProblem: text,
  pollIntervalMs: number,
  timeoutMs: number,
});
export type PluginSettings = z.infer<typeof PluginSettings>;

export const Config = z.object({
  formatVersion: z.literal(1),
  retentionDays: z.number(),
  tenants: z.record(
    z.string(),
    z.object({ dailyBudgetUsd: number, maxConcurrent: number, maxBacklog: number, maxStoredBytes: number }),
  ),
  media: z.object({
    concurrency: z.number(),
    deadlineSeconds: z.number(),
    retryForSeconds: z.number(),
    reuse: z.boolean(),
    urls: z.object({ allowHosts: z.array(z.string()), maxBytes: z.number(), timeoutSeconds: z.number() }),
    /** The reply model, as `provider/model`, for a message that names none. */
    activeModel: text,
    /** `agents.defaults.imageModel`: its primary, then its fallbacks. */
    imageModels: z.array(z.string()),
    image: z.object({
      ...section,
      localFallback: z.boolean(),
      localCaption: z.boolean(),
      ocr: z.enum(["fallback", "always", "never"]),
    }),
    audio: z.object({
      ...section,
      echoTranscript: z.boolean(),
      echoFormat: z.string(),
      localFallback: z.boolean(),
      localModel: z.string(),
      languages: z.array(z.string()).optional(),
      subtitles: z.enum(["long", "always", "never"]),
      words: z.boolean(),
      speakers: z.boolean(),
      speakerCount: z.number().optional(),
      /** These two are set only by a sender who waits for a transcript. */
      times: z.enum(["segments", "words"]).optional(),
      translates: z.boolean().optional(),
      localSpeakers: z.boolean().default(true),
    }),
    video: z.object({ ...section, fallback: z.boolean() }),
    document: z.object({
      ...section,
      localFallback: z.boolean(),
      maxPages: z.number(),
      /** Set only by a message's options. */
      pages: PageRange.optional(),
      /** The file says nothing of documents, so a chat that it keeps from every other kind is kept from these too. */
      followsOthers: z.boolean(),
    }),
  }),
  /** By provider id, with aliases resolved. */
  providers: z.record(
    z.string(),
    z.object({
      baseUrl: text,
      headers: Headers,
      /** The models whose declared `input` leaves out images. */
      blindModels: z.array(z.string()).optional(),
    }),
  ),
  music: z.object({
    primary: text,
    fallbacks: z.array(z.string()),
    timeoutMs: number,
    autoFallback: z.boolean(),
    /** The reply model's provider, which leads the detected candidates. */
    defaultProvider: text,
    /** By `provider/model`, by provider, or under `"*"`. */
    prices: z.record(z.string(), Price).optional(),
    /** Those that are set up, by their vendor's id. */
    plugins: z.record(z.string(), PluginSettings),
  }),
});
export type Config = z.infer<typeof Config>;
